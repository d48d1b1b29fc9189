-- The images on which scripts/compare runs other tools, and the results that it recorded.
local sha256 = require "tensa.internal.sha256"
local tensa = require "tensa"

local recorded = {}

local SAMPLES, TOLERANCE = 12, 2e-5

-- Ramps that wrap round into hard edges, under some noise. No level is under 20 in a pale one.
function recorded.drawing(height, width, channels, is_pale)
  local y = tensa.range(1, height):reshape(-1, 1, 1)
  local x, channel = tensa.range(1, width):reshape(-1, 1), tensa.range(1, channels or 3)
  local noise = tensa.random(height * width):integers(0, 40, { height, width, #channel })
  local levels = (y * (4 - channel) + x * channel * 2 + channel * 70 + noise) % 300 - 22
  return (is_pale and levels // 2 + 40 or levels:clamp(0, 255)):cast "uint8"
end

-- Raises unless a tensor fits a summary by `summarize` in scripts/compare/common.py.
function recorded.check(summary, tensor)
  local kind, values = summary:match "^(%S+ %[.-%]) (.*)$"
  local got = ("%s [%s]"):format(tensor.dtype, table.concat(tensor.shape, " "))
  assert(got == kind, ("expected %s, got %s"):format(kind, got))
  if not values:find " " then
    tensor = tensor.dtype == "bfloat16" and tensor:cast "float32" or tensor -- NumPy has none
    assert(sha256():add(tensor:to_bytes()):hex():sub(1, #values) == values, "the values differ")
    return
  end
  local flat, at = tensor:to "cpu":flatten():cast "float64", 0
  for text in values:gmatch "%S+" do
    local value = at < SAMPLES and flat:get(at * 1000003 % #flat + 1) or flat:mean()
    assert(math.abs(value - tonumber(text)) <= TOLERANCE * math.max(math.abs(value), 1),
      ("expected %s, got %s"):format(text, value))
    at = at + 1
  end
end

-- The rows of a file in spec/recorded, less its comments, each as a list of fields.
function recorded.rows(name)
  local rows = {}
  for line in io.lines("spec/recorded/" .. name) do
    local fields = {}
    for field in line:gmatch "[^\t]+" do fields[#fields + 1] = field end
    rows[#rows + 1] = not line:find "^#" and fields or nil
  end
  return rows
end

return recorded
