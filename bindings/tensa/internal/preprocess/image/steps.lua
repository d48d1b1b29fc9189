--- The steps that image recipes share, each as the backend computes it. They take and give
--- `{height, width, channels}` unless they say otherwise.
local errors = require "tensa.internal.errors"
local image = require "tensa.image"
local settings = require "tensa.internal.preprocess.image.settings"
local tensa = require "tensa"

--- `more` has other options of `image.resize`.
---@alias tensa.internal.Resizer
---| fun(img: tensa.Tensor, height: integer, width: integer, more?: table): tensa.Tensor

--- `trailing` is the number of axes after the channels: 2 by default, as in `{3, height, width}`.
---@alias tensa.internal.Normalizer fun(x: tensa.Tensor, trailing?: integer): tensa.Tensor

local steps = {}

steps.CONVENTIONS = { pil = "pillow", pil13 = "pillow13", torchvision = "torchvision" }

---@param filter tensa.image.Filter|nil
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Resizer
function steps.resizer(filter, options)
  local convention = steps.CONVENTIONS[options.backend]
  return function(img, height, width, more)
    if height < 1 or width < 1 or img.size == 0 then
      errors.fail("an image of %d x %d would become %d x %d; each side must be at least 1",
        img.shape[1], img.shape[2], height, width)
    end
    local how = { height = height, width = width, filter = filter, convention = convention }
    for name, value in pairs(more or {}) do
      how[name] = value
    end
    how.layout = "hwc"
    return image.resize(img, how)
  end
end

--- The options of a resize for a centred crop. The backends differ in where an odd pixel of padding
--- goes.
---@param height integer of the resized image
---@param width integer
---@param crop table with a `height`, a `width` and perhaps a `rounding`
---@param options tensa.preprocess.RecipeOptions
---@return table
function steps.centered(height, width, crop, options)
  local how = { crop = { crop.height, crop.width }, rounding = crop.rounding }
  if options.backend == "torchvision" then
    how.offset = { math.modf((height - crop.height) / 2), (math.modf((width - crop.width) / 2)) }
  end
  return how
end

--- The options of a resize for padding with black, below and to the right.
---@param height integer
---@param width integer
---@return table
function steps.in_corner(height, width)
  return { crop = { height, width }, offset = { 0, 0 } }
end

--- Centres an image on a canvas of one colour, with an odd pixel of it last.
---@param img tensa.Tensor
---@param height integer
---@param width integer
---@param color integer[]
---@return tensa.Tensor
function steps.on_canvas(img, height, width, color)
  local rows, columns = table.unpack(img.shape)
  local top, left = (height - rows) // 2, (width - columns) // 2
  local canvas = tensa.tensor(color, img.dtype, img.device):broadcast_to(height, width, 3):clone()
  canvas[{ { top + 1, top + rows }, { left + 1, left + columns } }] = img
  return canvas
end

---@param img tensa.Tensor
---@param color integer[]
---@return tensa.Tensor
function steps.on_square(img, color)
  local side = math.max(img.shape[1], img.shape[2])
  return steps.on_canvas(img, side, side, color)
end

local composite = tensa.fuse(function(color, alpha)
  local sum = (color:cast "int32" * alpha + 255 * (255 - alpha:cast "int32") + 128) * 128
  return ((sum + (sum >> 8)) >> 15):cast "uint8"
end)

--- Flattens RGBA as Pillow's `alpha_composite` does.
---@param img tensa.Tensor
---@return tensa.Tensor
function steps.on_white(img)
  return composite(table.unpack(img:split({ 3, 1 }, 3)))
end

-- The float32 nearest to each weight. The sums are exact in float64, as in a fused multiply-add.
local GREEN, BLUE = string.unpack("ff", string.pack("ff", 0.587, 0.114))

local weigh_colors = tensa.fuse(function(r, g, b)
  local sum = (r:cast "float32" * 0.2989 + g:cast "float64" * GREEN):cast "float32"
  return (sum + b:cast "float64" * BLUE):cast "float32"
end)

--- The luma as torchvision computes it for a tensor, unrounded.
---@param img tensa.Tensor
---@return tensa.Tensor `float32 {height, width, 1}`
function steps.tensor_gray(img)
  return weigh_colors(table.unpack(img:split({ 1, 1, 1 }, 3)))
end

local standardize = tensa.fuse(function(x, divisor, factor, mean, std)
  x = divisor and x:cast "float32" / divisor or x:cast "float32"
  x = factor and x * factor or x
  return mean and (x - mean) / std or x
end)

--- From levels to a model's values, rounded wherever Python rounds. The PIL backend rescales bytes
--- in float64; torchvision's scales the mean and the deviation instead, in float32.
---@param values { rescale?: number, normalize?: { mean: number[], std: number[] } }
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Normalizer
function steps.normalizer(values, options)
  local rescale, normalize = values.rescale, values.normalize
  if not rescale and not normalize then
    return function(x) return x end
  end
  local mean = normalize and tensa.tensor(normalize.mean, "float32", options.device)
  local std = normalize and tensa.tensor(normalize.std, "float32", options.device)
  local divisor, factor, lookup
  if rescale and options.backend ~= "torchvision" then
    -- A division in float32 gives the same for the usual factors, and needs no table.
    local levels = tensa.range(0, 255, 1, "float64")
    local rescaled = (levels * rescale):cast "float32"
    divisor = (levels:cast "float32" / (1 / rescale)):equal(rescaled) and 1 / rescale or nil
    lookup = not divisor and rescaled:to(options.device)
  elseif rescale and normalize then
    mean, std = mean * (1 / rescale), std * (1 / rescale)
  else
    factor = rescale
  end
  local statistics = {} -- by the number of trailing axes
  for trailing = 0, 3 do
    local shape = { 3, table.unpack({ 1, 1, 1 }, 1, trailing) }
    statistics[trailing] = { mean and mean:reshape(shape), std and std:reshape(shape) }
  end
  return function(x, trailing)
    local shaped = statistics[trailing or 2]
    return standardize(lookup and lookup:take(x:cast "int32" + 1, 1) or x, divisor, factor,
      shaped[1], shaped[2])
  end
end

--- The two steps that nearly every recipe needs, as a config sets them.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Resizer
---@return tensa.internal.Normalizer
function steps.of(config, options)
  return steps.resizer(settings.filter(config, "resample", options.backend), options),
    steps.normalizer(settings.values(config), options)
end

--- A view with the channels first.
---@param img tensa.Tensor
---@return tensa.Tensor
function steps.planes(img)
  return img:permute(3, 1, 2)
end

--- For `{channels, height, width}`: pads below and to the right.
---@param planes tensa.Tensor
---@param height integer
---@param width integer
---@param value? number
---@return tensa.Tensor
function steps.pad_planes(planes, height, width, value)
  local _, rows, columns = table.unpack(planes.shape)
  if rows > height or columns > width then
    errors.fail("at %d x %d, it is too large to pad to %d x %d", rows, columns, height, width)
  end
  return rows == height and columns == width and planes
    or planes:pad({ { 0, 0 }, { 0, height - rows }, { 0, width - columns } }, { value = value })
end

--- Pads the first axis.
---@param x tensa.Tensor
---@param count integer
---@param value? number
---@return tensa.Tensor
function steps.pad_rows(x, count, value)
  if #x > count then
    errors.fail("it has %d patches, and the model takes at most %d", #x, count)
  end
  local widths = { { 0, count - #x } }
  for axis = 2, x.ndim do
    widths[axis] = { 0, 0 }
  end
  return x:pad(widths, { value = value })
end

--- A mask of ones, which takes no memory until it is collated.
---@param shape integer[]
---@param dtype tensa.Dtype
---@param device tensa.Device
---@return tensa.Tensor
function steps.ones(shape, dtype, device)
  return tensa.ones({}, dtype, device):broadcast_to(shape)
end

--- For the classes that take a list as the images of one prompt, or the frames of one clip. A
--- sample's outputs have a first axis for its own images. In a job, each input is such a list.
---@param pipeline tensa.preprocess.Pipeline
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
function steps.as_one_row(pipeline, options)
  local rules = pipeline.collate or {}
  if options.independent then
    for name in pairs(rules) do
      rules[name] = "pad"
    end
    return pipeline
  end
  function pipeline.finish(batch)
    for name, output in pairs(batch) do
      batch[name] = (rules[name] == "concat" and output or output:flatten(1, 2)):expand_dims(1)
    end
    return batch
  end
  return pipeline
end

return steps
