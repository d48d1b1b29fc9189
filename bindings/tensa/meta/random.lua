---@meta
-- Random numbers

---@class tensa
local tensa = {}

--- A stream of random numbers. The same seed gives the same stream.
--- ```lua
--- local a, b = tensa.random(7), tensa.random(7)
--- print(a:uniform { 100 }:equal(b:uniform { 100 })) --> true
--- ```
---@param seed integer
---@return tensa.Generator
function tensa.random(seed) end

--- What `tensa.random` returns. Each call moves on in its stream.
---@class tensa.Generator
local generator = {}

--- Floats from 0 up to but not including 1.
--- ```lua
--- local x = tensa.random(7):uniform { 1000 }
--- print(x:min() >= 0 and x:max() < 1) --> true
--- ```
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:uniform(shape, dtype, device) end

--- Floats with mean 0 and variance 1.
--- ```lua
--- local heights = 170 + 10 * tensa.random(7):normal { 100000 }
--- print(("%.0f %.0f"):format(heights:mean(), heights:std())) --> 170 10
--- ```
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:normal(shape, dtype, device) end

--- Integers from `low` to `high`, both included.
--- ```lua
--- local dice = tensa.random(7):integers(1, 6, { 1000 })
--- print(dice:min() .. " to " .. dice:max()) --> 1 to 6
--- ```
---@param low integer
---@param high integer
---@param shape tensa.Integers
---@param dtype? tensa.Dtype
---@param device? tensa.Device
---@return tensa.Tensor
function generator:integers(low, high, shape, dtype, device) end

--- The numbers from 1 to `count` in a random order.
--- ```lua
--- local order = tensa.random(7):permutation(5)
--- print(order:sort())
--- --> {1, 2, 3, 4, 5}
--- --> {5} int64 on cpu
--- ```
---@param count integer
---@return tensa.Tensor
function generator:permutation(count) end
