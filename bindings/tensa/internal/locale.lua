--- Text that does not depend on the host's locale.
local locale = {}

--- `pattern:format(value)`, with a point where the locale would put its own sign.
---@param pattern string for one float
---@param value number
---@return string
function locale.format_float(pattern, value)
  return (pattern:format(value):gsub("^(-?%d+)[^%de]+", "%1."))
end

--- As few digits as give the same float back, and never the spelling of an integer.
---@param value number
---@return string
function locale.format_exactly(value)
  local text
  for digits = 15, 17 do
    text = locale.format_float("%." .. digits .. "g", value)
    if tonumber(text) == value then
      break
    end
  end
  return text:find "^-?%d+$" and text .. ".0" or text
end

return locale
