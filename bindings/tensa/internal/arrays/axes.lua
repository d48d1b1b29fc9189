--- Views that work on one axis, or on a few, and leave the others as they are.
local primitives = require "tensa.internal.primitives"

local axes = {}

--- `count` positions along the axis, after the first `skipped`.
---@param t tensa.Tensor
---@param axis integer
---@param skipped integer
---@param count integer
---@return tensa.Tensor
function axes.narrow(t, axis, skipped, count)
  return t:split({ skipped, count, t.shape[axis] - skipped - count }, axis)[2]
end

---@param t tensa.Tensor
---@param chosen integer[]
---@return integer[] sizes
---@return integer product
function axes.sizes(t, chosen)
  local shape, sizes, product = t.shape, {}, 1
  for at, axis in ipairs(chosen) do
    sizes[at], product = shape[axis], product * shape[axis]
  end
  return sizes, product
end

---@generic T
---@param ... T[]
---@return T[]
function axes.joined(...)
  local all = {}
  for _, list in ipairs { ... } do
    table.move(list, 1, #list, #all + 1, all)
  end
  return all
end

--- Makes one axis of each list of axes. This copies if strides cannot express it.
---@param t tensa.Tensor
---@param ... integer[]
---@return tensa.Tensor
function axes.grouped(t, ...)
  local shape = {}
  for at, group in ipairs { ... } do
    shape[at] = select(2, axes.sizes(t, group))
  end
  return t:permute(axes.joined(...)):reshape(shape)
end

--- The diagonal of the last two axes that lies `k` above the main one.
---@param t tensa.Tensor
---@param k integer
---@return tensa.Tensor
function axes.diagonal(t, k)
  if k == 0 then return primitives.diagonal(t, { -2, -1 }) end
  local axis = k < 0 and t.ndim - 1 or t.ndim
  local size = t.shape[axis]
  local skipped = math.abs(math.max(-size, math.min(k, size)))
  return primitives.diagonal(axes.narrow(t, axis, skipped, size - skipped), { -2, -1 })
end

return axes
