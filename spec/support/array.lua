-- The reference for shapes: an array is {dtype, shape, values} in row-major order, and every
-- operation copies. Positions and axes here are positive and start at 1.
local dtypes = require "spec.support.dtypes"

local array = {}

function array.count(shape)
  local count = 1
  for _, size in ipairs(shape) do
    count = count * size
  end
  return count
end

function array.list(count, value_at)
  local values = {}
  for i = 1, count do
    values[i] = value_at(i)
  end
  return values
end

function array.sequence(first, last, step)
  local values = {}
  for position = first, last, step or 1 do
    values[#values + 1] = position
  end
  return values
end

function array.new(dtype, shape, values)
  return { dtype = dtype, shape = shape, values = values }
end

function array.build(dtype, shape, value_at)
  return array.new(dtype, shape, array.list(array.count(shape), value_at))
end

-- Each element is its own row-major position, so a view of this tells where its elements live.
function array.positions(shape)
  return array.new("int64", shape, array.sequence(1, array.count(shape)))
end

function array.map(a, dtype, f)
  return array.build(dtype, a.shape, function(i) return f(a.values[i]) end)
end

function array.cast(a, dtype, saturate)
  return array.map(a, dtype, function(x) return dtypes.cast(x, a.dtype, dtype, saturate) end)
end

function array.reshape(a, shape) return array.new(a.dtype, shape, a.values) end

function array.strides(shape)
  local strides, stride = {}, 1
  for axis = #shape, 1, -1 do
    strides[axis], stride = stride, stride * shape[axis]
  end
  return strides
end

-- Axis k of the result runs along axis order[k] of `a`, over the positions in wanted[order[k]].
local function gather(a, order, wanted)
  local strides, offsets, shape = array.strides(a.shape), { 1 }, {}
  for k, axis in ipairs(order) do
    local positions, stride = wanted[axis] or array.sequence(1, a.shape[axis]), strides[axis]
    local longer, length = {}, #positions
    for i = 1, #offsets do
      local start, offset = (i - 1) * length, offsets[i] - stride
      for j = 1, length do
        longer[start + j] = offset + positions[j] * stride
      end
    end
    offsets, shape[k] = longer, length
  end
  local values = a.values
  for i = 1, #offsets do
    offsets[i] = values[offsets[i]]
  end
  return array.new(a.dtype, shape, offsets)
end

-- `wanted` maps axes to lists of positions; other axes are kept whole.
function array.select(a, wanted) return gather(a, array.sequence(1, #a.shape), wanted) end

function array.permute(a, order) return gather(a, order, {}) end

function array.reverse(a, axes)
  local wanted = {}
  for _, axis in ipairs(axes) do
    wanted[axis] = array.sequence(a.shape[axis], 1, -1)
  end
  return array.select(a, wanted)
end

function array.broadcast(a, shape)
  local padded, wanted = {}, {}
  for axis, size in ipairs(shape) do
    padded[axis] = a.shape[axis - #shape + #a.shape] or 1
    if padded[axis] ~= size then wanted[axis] = array.list(size, function() return 1 end) end
  end
  return array.select(array.reshape(a, padded), wanted)
end

function array.common_shape(a, b)
  local ndim = math.max(#a, #b)
  return array.list(ndim, function(axis)
    local size = a[axis - ndim + #a] or 1
    return size == 1 and b[axis - ndim + #b] or size
  end)
end

function array.inverse(order)
  local inverse = {}
  for k, axis in ipairs(order) do
    inverse[axis] = k
  end
  return inverse
end

function array.contains(list, wanted) return array.inverse(list)[wanted] ~= nil end

-- The lines along `axes`, the shape of the other axes, and the order that puts `axes` last.
local function split_lines(a, axes)
  local order, kept, length = {}, {}, 1
  for axis, size in ipairs(a.shape) do
    if array.contains(axes, axis) then
      length = length * size
    else
      order[#order + 1], kept[#kept + 1] = axis, size
    end
  end
  table.move(axes, 1, #axes, #order + 1, order)
  local values = array.permute(a, order).values
  local lines = array.list(
    array.count(kept),
    function(i) return table.move(values, (i - 1) * length + 1, i * length, 1, {}) end
  )
  return lines, kept, order
end

function array.reduce(a, axes, dtype, fold, keepdims)
  local lines, shape = split_lines(a, axes)
  if keepdims then
    shape = array.list(
      #a.shape,
      function(axis) return array.contains(axes, axis) and 1 or a.shape[axis] end
    )
  end
  return array.build(dtype, shape, function(i) return fold(lines[i]) end)
end

-- Replaces line i along `axis` by the first `length` elements of transform(line, i).
function array.along(a, axis, dtype, transform, length)
  local lines, shape, order = split_lines(a, { axis })
  local values = {}
  shape[#shape + 1] = length or a.shape[axis]
  for i, line in ipairs(lines) do
    table.move(transform(line, i), 1, shape[#shape], #values + 1, values)
  end
  return array.permute(array.new(dtype, shape, values), array.inverse(order))
end

function array.concat(a, b, axis)
  local tails = split_lines(b, { axis })
  return array.along(
    a,
    axis,
    a.dtype,
    function(line, i) return table.move(tails[i], 1, #tails[i], #line + 1, line) end,
    a.shape[axis] + b.shape[axis]
  )
end

-- A copy of `a` with `value` written where `places`, a view of array.positions, says.
function array.assign(a, places, value)
  local values = table.move(a.values, 1, #a.values, 1, {})
  for i, element in ipairs(array.broadcast(value, places.shape).values) do
    values[places.values[i]] = element
  end
  return array.new(a.dtype, a.shape, values)
end

return array
