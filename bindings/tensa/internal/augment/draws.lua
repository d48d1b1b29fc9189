--- Single random numbers, as Lua numbers, from a `tensa.random` generator.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local tensa = require "tensa"

local draws = {}

local GENERATOR = getmetatable(tensa.random(0))

---@param value any
---@return tensa.Generator
function draws.generator(value)
  checks.expect(getmetatable(value) == GENERATOR, "the generator", "from tensa.random", value)
  return value
end

--- An option such as `scale = {0.08, 1}`.
---@param value any
---@param what string
---@return number[]
function draws.positive_range(value, what)
  local least, most = arguments.pair(value, what, "{least, most}", arguments.number)
  checks.expect(0 < least and least <= most, what, "{least, most}, both positive", value)
  return { least, most }
end

---@param random tensa.Generator
---@param least number
---@param most number
---@return number
function draws.between(random, least, most)
  return least + (most - least) * random:uniform({}, "float64"):item()
end

--- Both ends are included.
---@param random tensa.Generator
---@param least integer
---@param most integer
---@return integer
function draws.integer(random, least, most)
  return random:integers(least, most, {}):item() --[[@as integer]]
end

---@param random tensa.Generator
---@param probability any
---@return boolean
function draws.chance(random, probability)
  return arguments.number(probability, "probability", 0, 1) > draws.between(random, 0, 1)
end

--- By Marsaglia and Tsang's method. As a logarithm, since a small shape's draws underflow.
---@param random tensa.Generator
---@param shape number
---@return number
local function log_gamma_draw(random, shape)
  local d = shape + 1 - 1 / 3
  while true do
    local x = random:normal({}, "float64"):item()
    local v = (1 + x / math.sqrt(9 * d)) ^ 3
    if v > 0 and math.log(draws.between(random, 1, 0)) < x * x / 2 + d * (1 - v + math.log(v)) then
      return math.log(d * v) + math.log(draws.between(random, 1, 0)) / shape
    end
  end
end

--- From Beta(alpha, alpha).
---@param random tensa.Generator
---@param alpha number
---@return number
function draws.beta(random, alpha)
  return 1 / (1 + math.exp(log_gamma_draw(random, alpha) - log_gamma_draw(random, alpha)))
end

return draws
