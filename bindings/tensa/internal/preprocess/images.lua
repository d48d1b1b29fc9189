--- The steps that image recipes share: resize, crop, rescale, normalise, pad.
local image = require "tensa.image"
local tensa = require "tensa"

---@class tensa.internal.Resize
--- "stretch" goes to `height` and `width`. "inside" and "letterbox" fit within them, rounding down
--- and to nearest. "both_edges" is "shortest_edge", held back by `longest_edge`.
---@field fit "stretch"|"shortest_edge"|"both_edges"|"inside"|"letterbox"
---@field height? integer
---@field width? integer
---@field shortest_edge? integer
---@field longest_edge? integer
---@field filter? tensa.image.Filter
---@field convention? "pillow"|"opencv"

--- Any step may be left out.
---@class tensa.internal.ImageSteps
---@field resize? tensa.internal.Resize
---@field crop? { height: integer, width: integer, rounding?: "down"|"even", fill?: integer }
---@field bgr? boolean
---@field rescale? number a factor
---@field normalize? { mean: number[], std: number[] } for the channels in the result's order
---@field pad? { height?: integer, width?: integer, mask?: boolean } by default, to the largest
---@field channels_last? boolean

local images = {
  IMAGENET = { mean = { 0.485, 0.456, 0.406 }, std = { 0.229, 0.224, 0.225 } },
  CLIP = {
    mean = { 0.48145466, 0.4578275, 0.40821073 },
    std = { 0.26862954, 0.26130258, 0.27577711 },
  },
}

--- As Python's round.
---@param value number
---@return integer
local function round(value)
  local nearest = math.floor(value + 0.5)
  return nearest - value == 0.5 and nearest - nearest % 2 or nearest
end

-- The order of the floating-point steps is that of the tools being matched, since it decides which
-- way a side rounds.
---@type table<string, fun(height: integer, width: integer, to: any): integer, integer>
local FITS = {}

function FITS.stretch(_, _, to)
  return to.height, to.width
end

function FITS.both_edges(height, width, to)
  local short, long, edge = math.min(height, width), math.max(height, width), to.shortest_edge
  if long / short * edge > (to.longest_edge or math.huge) then
    edge = to.longest_edge * short / long
  end
  if round(edge) == short then
    return height, width
  elseif height <= width then
    return round(edge), math.floor(edge * long / short)
  end
  return math.floor(edge * long / short), round(edge)
end
FITS.shortest_edge = FITS.both_edges

function FITS.inside(height, width, to)
  local scale = math.min(to.height / height, to.width / width)
  return math.floor(height * scale), math.floor(width * scale)
end

---@param img tensa.Tensor
---@param steps tensa.internal.ImageSteps
---@return tensa.Tensor
local function resize_and_crop(img, steps)
  local resize, crop = steps.resize, steps.crop
  if not resize then
    return crop and image.center_crop(img, crop.height, crop.width, { layout = "hwc" }) or img
  elseif resize.fit == "letterbox" and crop then
    return (image.letterbox(img, crop.height, crop.width, { value = crop.fill, layout = "hwc" }))
  end
  local old_height, old_width = table.unpack(img.shape)
  local height, width = FITS[resize.fit](old_height, old_width, resize)
  if height < 1 or width < 1 then
    local message = "an image of %d x %d would become %d x %d; each side must be at least 1"
    error(message:format(old_height, old_width, height, width), 0)
  end
  return image.resize(img, {
    height = height, width = width, filter = resize.filter, layout = "hwc",
    crop = crop and { crop.height, crop.width }, rounding = crop and crop.rounding,
  })
end

--- From bytes to floats, rounded wherever Python rounds: it rescales in float64, and normalises in
--- float32. One fused function of bytes is worked out for only their 256 values.
---@param steps tensa.internal.ImageSteps
---@param device tensa.Device
---@return fun(bytes: tensa.Tensor): tensa.Tensor
local function normalizer(steps, device)
  if not steps.rescale and not steps.normalize then
    return function(bytes) return bytes end
  end
  local function per_channel(values)
    local vector = tensa.tensor(values, "float32", device)
    return steps.channels_last and vector or vector:reshape(3, 1, 1)
  end
  local mean = steps.normalize and per_channel(steps.normalize.mean)
  local std = steps.normalize and per_channel(steps.normalize.std)
  local finish = tensa.fuse(function(x, divisor)
    x = x:cast "float32" / divisor
    return mean and (x - mean) / std or x
  end)

  -- A division in float32 gives the same for the usual factors, and needs no table.
  local factor, bytes = steps.rescale or 1, tensa.range(0, 255, 1, "float64")
  local rescaled = (bytes * factor):cast "float32"
  if (bytes:cast "float32" / (1 / factor)):to_bytes() == rescaled:to_bytes() then
    return function(x) return finish(x, 1 / factor) end
  end
  rescaled = rescaled:to(device)
  return function(x)
    return finish(rescaled:take(x:flatten():cast "int32" + 1, 1):reshape(x.shape), 1)
  end
end

---@param pixels tensa.Tensor `{channels, height, width}`
---@param pad { height?: integer, width?: integer, mask?: boolean }
---@return table<string, tensa.Tensor>
local function padded(pixels, pad)
  local _, height, width = table.unpack(pixels.shape)
  local below, beside = (pad.height or height) - height, (pad.width or width) - width
  if below < 0 or beside < 0 then
    local message = "at %d x %d, it is too large to pad to %d x %d"
    error(message:format(height, width, pad.height, pad.width), 0)
  end
  local one = tensa.ones({}, "int64", pixels.device)
  local mask = pad.mask and one:broadcast_to(height, width) or nil
  if below + beside > 0 then
    pixels = pixels:pad { { 0, 0 }, { 0, below }, { 0, beside } }
    mask = mask and mask:pad { { 0, below }, { 0, beside } }
  end
  return { pixel_values = pixels, pixel_mask = mask }
end

---@param steps tensa.internal.ImageSteps
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
function images.pipeline(steps, options)
  local normalize = normalizer(steps, options.device)
  local function sample(img)
    img = resize_and_crop(img, steps)
    img = steps.bgr and img:reverse(3) or img
    local pixels = normalize(steps.channels_last and img or img:permute(3, 1, 2))
    return steps.pad and padded(pixels, steps.pad) or { pixel_values = pixels }
  end
  local collate = steps.pad and { pixel_values = "pad", pixel_mask = "pad" }
  return { sample = sample, collate = collate, settings = steps }
end

return images
