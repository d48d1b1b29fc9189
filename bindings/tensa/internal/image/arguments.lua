--- Checks what users pass to the functions on images.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local arguments = {}

---@param value any
---@param what string
---@return tensa.Tensor
function arguments.tensor(value, what)
  checks.expect(checks.is_tensor(value), what, "a tensor", value)
  if not pcall(value.is_contiguous, value) then
    errors.fail("%s has been freed", what)
  end
  return value
end

---@param tensor tensa.Tensor
---@return string
function arguments.show_shape(tensor)
  return "{" .. table.concat(tensor.shape, ", ") .. "}"
end

---@param value any
---@param what string
---@param choices string[] the first is the default
---@return string
function arguments.choice(value, what, choices)
  for _, choice in ipairs(choices) do
    if value == nil or value == choice then
      return choice
    end
  end
  return errors.fail("%s must be one of %s, got %s", what, table.concat(choices, ", "),
    errors.show(value)) --[[@as string]]
end

---@param value any
---@param what string
---@return boolean
function arguments.flag(value, what)
  checks.expect(value == nil or type(value) == "boolean", what, "true or false", value)
  return value == true
end

--- A finite one.
---@param value any
---@param what string
---@param least? number
---@param most? number
---@return number
function arguments.number(value, what, least, most)
  checks.expect(type(value) == "number" and value - value == 0, what, "a finite number", value)
  if value < (least or value) or value > (most or value) then
    local range = most and ("from %s to %s"):format(least, most) or "at least " .. least
    checks.expect(false, what, range, value)
  end
  return value
end

--- Two values, each of which passes `check`.
---@generic T
---@param value any
---@param what string
---@param meaning string such as "{height, width}"
---@param check fun(value: any, what: string): T
---@return T
---@return T
function arguments.pair(value, what, meaning, check)
  checks.expect(type(value) == "table" and #value == 2, what, meaning, value)
  return check(value[1], "each of " .. what), check(value[2], "each of " .. what)
end

local LAYOUTS = { "hwc", "chw" }

--- An image or a batch, as a view with its channels last.
---@param value any
---@param layout any
---@return tensa.Tensor
---@return integer height
---@return integer width
function arguments.images(value, layout)
  local img = arguments.tensor(value, "the image")
  local shape = img.shape
  local first = #shape - 2
  if first ~= 1 and first ~= 2 then
    errors.fail("the image must have shape {height, width, channels} or {count, height, width, "
      .. "channels}, got %s", arguments.show_shape(img))
  elseif arguments.choice(layout, "layout", LAYOUTS) == "chw" then
    return img:transpose(-3, -2):transpose(-2, -1), shape[first + 1], shape[first + 2]
  elseif not layout and shape[first] <= 4 and shape[first + 2] > 4 then
    errors.fail('the shape %s looks like channels first; give layout = "chw" or "hwc"',
      arguments.show_shape(img))
  end
  return img, shape[first], shape[first + 1]
end

--- Undoes what `images` did for a layout.
---@param img tensa.Tensor
---@param layout string|nil
---@return tensa.Tensor
function arguments.in_layout(img, layout)
  return layout == "chw" and img:transpose(-2, -1):transpose(-3, -2) or img
end

--- One image that is not empty, as a view with its channels last.
---@param value any
---@param layout? any nil if the function has no such option, and false if it was not given
---@return tensa.Tensor
---@return integer height
---@return integer width
function arguments.image(value, layout)
  local shape = arguments.tensor(value, "the image").shape
  if #shape ~= 3 or value.size == 0 then
    errors.fail("the image must have shape {height, width, channels} and not be empty, got %s",
      arguments.show_shape(value))
  elseif layout == nil and shape[1] <= 4 and shape[3] > 4 then
    errors.fail("the shape %s looks like channels first; permute it to {height, width, channels}",
      arguments.show_shape(value))
  end
  return arguments.images(value, layout or nil)
end

---@param img tensa.Tensor
---@return tensa.Tensor
function arguments.pixels(img)
  if img.dtype ~= "uint8" and img.dtype ~= "float32" then
    errors.fail("the image must be uint8 or float32, got %s; cast it first", img.dtype)
  end
  return img
end

--- One grey or RGB image.
---@param value any
---@return tensa.Tensor
function arguments.colors(value)
  local img = arguments.image(value)
  if img.dtype ~= "uint8" or img.shape[3] ~= 1 and img.shape[3] ~= 3 then
    errors.fail("the image must be uint8 with 1 or 3 channels, got %s %s", img.dtype,
      arguments.show_shape(img))
  end
  return img
end

--- A pixel for `img`, from a number or one for each channel.
---@param value any
---@param what string
---@param img tensa.Tensor
---@return tensa.Tensor
function arguments.color(value, what, img)
  local channels = img.shape[3]
  local color = errors.within(what, tensa.tensor, value, img.dtype, img.device)
  checks.expect(color.ndim == 0 or color.ndim == 1 and #color == channels, what,
    "a number, or one for each channel", value)
  return color:broadcast_to(channels)
end

return arguments
