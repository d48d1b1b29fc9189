--- Rounding as Python and torchvision do it, where sizes and offsets must come out the same.
local rounding = {}

--- Halves go to the even neighbour.
---@param x number
---@return integer
function rounding.round(x)
  local below = math.floor(x)
  local rest = x - below
  return (rest > 0.5 or rest == 0.5 and below % 2 == 1) and below + 1 or below
end

--- Where a centred crop starts; negative if it is larger than the image.
---@param size integer
---@param crop integer
---@param rule string "down" or "even"
---@return integer
function rounding.crop_offset(size, crop, rule)
  local spare = size - crop
  if rule == "down" then
    return spare // 2
  end
  -- torchvision pads before it crops, and puts the odd pixel of padding last.
  return spare < 0 and -(-spare // 2) or rounding.round(spare / 2)
end

return rounding
