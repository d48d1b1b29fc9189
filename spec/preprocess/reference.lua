-- Resizing, one pixel at a time, on nested tables indexed [row][column][channel].
local reference = {}

local function list(count, value_at)
  local values = {}
  for i = 1, count do
    values[i] = value_at(i)
  end
  return values
end

local function build(height, width, channels, value_at)
  return list(height, function(y)
    return list(width, function(x)
      return list(channels, function(c) return value_at(y, x, c) end)
    end)
  end)
end

local function float32(x) return (string.unpack("f", string.pack("f", x))) end
local function clamp(x, low, high) return math.max(low, math.min(high, x)) end
local function trunc(x) return x < 0 and math.ceil(x) or math.floor(x) end
local function sinc(x) return x == 0 and 1 or math.sin(math.pi * x) / (math.pi * x) end

local function round_to_even(x)
  local up = math.floor(x + 0.5)
  return up - x == 0.5 and up - up % 2 or up
end

local SUPPORTS = { box = 0.5, bilinear = 1, hamming = 1, bicubic = 2, lanczos = 3 }
local KERNELS = {
  box = function(x) return (x > -0.5 and x <= 0.5) and 1 or 0 end,
  bilinear = function(x) return math.max(0, 1 - math.abs(x)) end,
  lanczos = function(x) return (x >= -3 and x < 3) and sinc(x) * sinc(x / 3) or 0 end,
  hamming = function(x)
    if x == 0 then return 1 end
    local window = float32(0.54) + float32(0.46) * math.cos(math.pi * x)
    return math.abs(x) < 1 and sinc(x) * window or 0
  end,
  bicubic = function(x)
    local t = math.abs(x)
    if t < 1 then return (1.5 * t - 2.5) * t * t + 1 end
    return t < 2 and (((t - 5) * t + 8) * t - 4) * -0.5 or 0
  end,
}

-- For output i of m: a list of {input position, weight}.
local function pillow_taps(n, m, i, filter)
  local scale = n / m
  if filter == "nearest" then
    local position = scale / 2
    for _ = 2, i do
      position = position + scale
    end
    return { { trunc(position) + 1, 1 } }
  end
  local stretch, centre = math.max(scale, 1), (i - 0.5) * scale
  local radius, taps, sum = SUPPORTS[filter] * stretch, {}, 0
  local first, stop = trunc(centre - radius + 0.5), trunc(centre + radius + 0.5)
  for j = math.max(0, first), math.min(n, stop) - 1 do
    taps[#taps + 1] = { j + 1, KERNELS[filter]((j - centre + 0.5) * (1 / stretch)) }
    sum = sum + taps[#taps][2]
  end
  return list(#taps, function(k) return { taps[k][1], taps[k][2] / sum } end)
end

local function add_levels(taps, value_at)
  local sum = 1 << 21
  for _, tap in ipairs(taps) do
    sum = sum + trunc(tap[2] * 2 ^ 22 + (tap[2] < 0 and -0.5 or 0.5)) * value_at(tap[1])
  end
  return clamp(sum // (1 << 22), 0, 255)
end

local function add_floats(taps, value_at)
  local sum = 0
  for _, tap in ipairs(taps) do
    sum = sum + tap[2] * value_at(tap[1])
  end
  return sum
end

local function across(rows, width, taps_of, add)
  local taps = list(width, function(x) return taps_of(#rows[1], width, x) end)
  return build(#rows, width, #rows[1][1], function(y, x, c)
    return add(taps[x], function(j) return rows[y][j][c] end)
  end)
end

local function down(rows, height, taps_of, add)
  local taps = list(height, function(y) return taps_of(#rows, height, y) end)
  return build(height, #rows[1], #rows[1][1], function(y, x, c)
    return add(taps[y], function(j) return rows[j][x][c] end)
  end)
end

local function pillow_with(add)
  return function(rows, height, width, filter)
    local function taps_of(n, m, i)
      return n == m and { { i, 1 } } or pillow_taps(n, m, i, filter)
    end
    if #rows > 100 * #rows[1] and height < #rows then
      return across(down(rows, height, taps_of, add), width, taps_of, add)
    end
    return down(across(rows, width, taps_of, add), height, taps_of, add)
  end
end

reference.pillow = pillow_with(add_levels)
reference.pillow_floats = pillow_with(add_floats)

local function two_taps(n, m, i)
  local position = float32((i - 0.5) * (1 / (m / n)) - 0.5)
  local j = math.floor(position)
  local fraction = float32(position - j)
  return { { clamp(j + 1, 1, n), float32(1 - fraction) }, { clamp(j + 2, 1, n), fraction } }
end

function reference.bilinear(rows, height, width)
  return down(across(rows, width, two_taps, add_floats), height, two_taps, add_floats)
end

function reference.opencv(rows, height, width)
  local function product(tap, value) return round_to_even(tap[2] * 2048) * value end
  local wide = across(rows, width, two_taps, function(taps, value_at)
    local a, b = table.unpack(taps)
    if a[1] == b[1] then return 2048 * value_at(a[1]) end
    return product(a, value_at(a[1])) + product(b, value_at(b[1]))
  end)
  return down(wide, height, two_taps, function(taps, value_at)
    local function part(tap) return product(tap, value_at(tap[1]) >> 4) >> 16 end
    return (part(taps[1]) + part(taps[2]) + 2) >> 2
  end)
end

local function with_alpha(formula)
  return function(rows)
    local last = #rows[1][1]
    return build(#rows, #rows[1], last, function(y, x, c)
      local pixel = rows[y][x]
      return c == last and pixel[c] or formula(pixel[c], pixel[last])
    end)
  end
end

reference.premultiply = with_alpha(function(color, alpha)
  return math.floor(color * alpha / 255 + 0.5)
end)

reference.unpremultiply = with_alpha(function(color, alpha)
  return alpha == 0 and color or math.min(255, 255 * color // alpha)
end)

return reference
