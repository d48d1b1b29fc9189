-- From a CSV file with gaps and a text column to features, their principal components and a fit.
local tensa = require "tensa"

local flats = tensa.load((arg[0]:gsub("fit_prices.lua$", "flats.csv")))

local numbers = tensa.stack({ flats.area, flats.rooms, flats.age }, 2) -- a gap is a NaN
local scores = ((numbers - numbers:nanmean(1)) / numbers:nanstd(1)):nan_to_num()
local districts, _, positions = flats.district:unique()
local features = tensa.concat({ scores, (positions - 1):one_hot() }, 2)

local centred = features - features:mean(1)
local _, singular, directions = tensa.linalg.svd(centred, { full_matrices = false })
local components = centred:matmul(directions[{ { 1, 2 } }]:transpose())
local shares = singular ^ 2 / (singular ^ 2):sum()
print(("%d components hold %.1f%% of the variance"):format(components.shape[2],
  100 * shares[{ { 1, 2 } }]:sum()))

local weights, residual = tensa.linalg.lstsq(features, flats.price)
for at, name in ipairs { "area", "rooms", "age", table.unpack(districts:to_table()) } do
  print(("%-6s %6.1f"):format(name, weights[at]))
end
print(("error  %6.1f"):format(math.sqrt(residual:item() / #features)))
