--- Text that does not depend on the host's locale.
local locale = {}

--- `pattern:format(value)`, with a point where the locale would put its own sign.
---@param pattern string for one float
---@param value number
---@return string
function locale.format_float(pattern, value)
  return (pattern:format(value):gsub("^(-?%d+)[^%de]+", "%1."))
end

return locale
