--- Distinct values, membership, and places in sorted order.
local arguments = require "tensa.internal.arrays.arguments"
local axes = require "tensa.internal.arrays.axes"
local dtypes = require "tensa.internal.arrays.dtypes"
local primitives = require "tensa.internal.primitives"
local tensa = require "tensa"

local sets = {}

local differ = tensa.fuse(function(earlier, later)
  return earlier:ne(later) & ~earlier:isnan()
end)

--- Marks the first of each run of equal values in a sorted vector. Its NaNs are one run.
---@param sorted tensa.Tensor
---@return tensa.Tensor
local function run_starts(sorted)
  local starts = tensa.ones(#sorted, "bool", sorted.device)
  if #sorted < 2 then return starts end
  local compare = sorted.dtype == "string" and tensa.ne or differ
  starts[{ { 2, -1 } }] = compare(sorted:slice { 1, -2 }, sorted:slice { 2, -1 })
  return starts
end

---@param t tensa.Tensor
---@return tensa.Tensor values
---@return tensa.Tensor counts
---@return tensa.Tensor positions
function sets.unique(t)
  local flat = arguments.tensor(t):reshape(-1)
  -- Numbers sort much faster without their order, and are quick to find again. Strings are not.
  local order = t.dtype == "string" and flat:argsort()
  local sorted = order and flat[order] or flat:sort()
  local starts = run_starts(sorted)
  local firsts = starts:nonzero():reshape(-1)
  local values = sorted[firsts]
  local positions = order and order:zeros_like():put(order, starts:cumsum()):reshape(t.shape)
    or primitives.search(values, t, false)
  return values, firsts:diff { append = #sorted + 1 }, positions
end

-- As unsigned distances, values below the lowest are beyond the highest too.
local offsets_up_to = tensa.fuse(function(t, lowest, beyond)
  return (t:cast "int64" - lowest):cast "uint64":minimum(beyond):cast "int64"
end)

--- Looks integers up in a table over the range of the set, unless it would outnumber them.
---@param t tensa.Tensor
---@param set tensa.Tensor
---@param invert boolean
---@return tensa.Tensor?
local function look_up(t, set, invert)
  set = set:cast "int64"
  local lowest = set:min()
  local span = set:max() - lowest
  if not math.ult(span, t.size) then return nil end
  local answers = tensa.full({ span + 2 }, invert, "bool", t.device)
  answers:put(set - lowest, not invert, 1, { origin = 0 })
  local offsets <close> = offsets_up_to(t, lowest, span + 1)
  return answers:take(offsets, 1, { origin = 0 })
end

---@param t tensa.Tensor
---@param members tensa.Operand
---@param given? table
---@return tensa.Tensor
function sets.isin(t, members, given)
  local options = arguments.options(given, { "invert" }, { invert = false })
  local set = arguments.operand(members, arguments.tensor(t), "the members"):reshape(-1)
  if #set == 0 then return tensa.full(t.shape, options.invert, "bool", t.device) end
  t, set = dtypes.comparable(t, set)
  if t.dtype == "string" then -- equal strings get equal numbers
    local parts = select(3, sets.unique(tensa.concat { t:reshape(-1), set })):split { t.size, #set }
    t, set = parts[1]:reshape(t.shape), parts[2]
  end
  local found = dtypes.is_exact(t.dtype) and look_up(t, set, options.invert)
  if found then return found end
  local sorted = set:sort()
  -- Without the last member to search, no place lies beyond it.
  local nearest = sorted[primitives.search(axes.narrow(sorted, 1, 0, #sorted - 1), t, false)]
  return options.invert and nearest:ne(t) or nearest:eq(t)
end

---@param sorted tensa.Tensor
---@param values tensa.Operand
---@param given? table
---@return tensa.Tensor|integer
function sets.searchsorted(sorted, values, given)
  local options = arguments.options(given, { "side" }, { side = "left" })
  local is_right = arguments.choice(options.side, "side", { left = false, right = true })
  arguments.of_rank(sorted, "the sorted values", 1, 1)
  local within, sought = dtypes.comparable(sorted, arguments.operand(values, sorted, "the values"))
  local positions = primitives.search(within, sought, is_right)
  return type(values) == "number" and positions:item() or positions
end

return sets
