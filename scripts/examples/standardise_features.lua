-- Gives each feature column a mean of 0 and a deviation of 1, then takes the columns' covariance.
local tensa = require "tensa"

-- A row for each flat: area, rooms, age.
local features = tensa.tensor({
  { 50, 2, 30 },
  { 70, 3, 10 },
  { 90, 3, 40 },
  { 110, 4, 20 },
  { 130, 5, 5 },
}, "float64")

local deviation = features:std(1, { ddof = 1 })
-- A constant column would be divided by zero.
deviation[deviation:eq(0)] = 1
local standardised = (features - features:mean(1)) / deviation
local covariance = standardised:transpose():matmul(standardised) / (#features - 1)

print(standardised)
print(covariance)
