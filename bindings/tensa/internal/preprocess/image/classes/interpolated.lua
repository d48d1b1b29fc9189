--- Classes that resize by blending just the two nearest lines, each in a way of its own.
local image = require "tensa.image"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local BILINEAR = settings.BILINEAR

---@type table<string, tensa.internal.ImageClass>
local classes = {}

---@alias tensa.internal.Placing fun(from: integer, to: integer): tensa.Tensor positions from 0

local blend_floats = tensa.fuse(function(a, b, share) return a * (1 - share) + b * share end)

---@param img tensa.Tensor
---@param height integer
---@param width integer
---@param place tensa.internal.Placing
---@param blend? fun(a: tensa.Tensor, b: tensa.Tensor, share_of_b: tensa.Tensor): tensa.Tensor
---@return tensa.Tensor
local function interpolate(img, height, width, place, blend)
  for axis, count in ipairs { height, width } do
    local last = img.shape[axis] - 1
    local positions = place(last + 1, count):clamp(0, last)
    local below = positions:floor():cast "int64"
    local share = (positions - positions:floor()):cast "float32":to(img.device)
    img = (blend or blend_floats)(img:take((below + 1):to(img.device), axis),
      img:take(((below + 1):minimum(last) + 1):to(img.device), axis),
      axis == 1 and share:reshape(-1, 1, 1) or share:reshape(-1, 1))
  end
  return img
end

--- PyTorch's `align_corners`.
---@type tensa.internal.Placing
local function corner_to_corner(from, to)
  return tensa.range(0, to - 1, 1, "float32") * ((from - 1) / math.max(to - 1, 1))
end

--- SciPy's `zoom`, which mirrors what falls past the first or last line.
---@type tensa.internal.Placing
local function mirrored_centres(from, to)
  local positions = ((tensa.range(0, to - 1, 1, "float64") + 0.5) * (from / to) - 0.5):abs()
  return from - 1 - (from - 1 - positions):abs()
end

--- For the classes that work on floats between rescaling and normalising.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Normalizer rescale
---@return tensa.internal.Normalizer normalize
local function halves(config, options)
  config:fixed { do_resize = true, do_rescale = true }
  local values = settings.values(config)
  return steps.normalizer({ rescale = values.rescale }, options),
    steps.normalizer({ normalize = values.normalize }, options)
end

classes.ZoeDepth = {
  models = "zoedepth",
  defaults = {
    size = { 384, 512 }, resample = BILINEAR, do_pad = true, keep_aspect_ratio = true,
    ensure_multiple_of = 1 / 32,
  },
  recipe = function(config, options)
    config:fixed { resample = BILINEAR }
    local rescale, normalize = halves(config, options)
    local rule = sizes.least_change(config, settings.extent(config, "size"))
    local pads = config:flag "do_pad"
    return function(img)
      if pads then
        local rows = math.floor(math.sqrt(img.shape[1] / 2) * 3)
        local columns = math.floor(math.sqrt(img.shape[2] / 2) * 3)
        img = img:pad({ { rows, rows }, { columns, columns }, { 0, 0 } }, { mode = "reflect" })
      end
      local height, width = rule(img.shape[1], img.shape[2])
      img = interpolate(rescale(img), height, width, corner_to_corner)
      return { pixel_values = normalize(steps.planes(img)) }
    end
  end,
}

classes.UVDoc = {
  models = "uvdoc", only = "torchvision", defaults = { size = { 712, 488 }, do_normalize = false },
  recipe = function(config, options)
    config:fixed { do_resize = true, do_rescale = true }
    local to, _, normalize = settings.extent(config, "size"), steps.of(config, options)
    local function sample(img)
      img = normalize(img, 0):reverse(3)
      return {
        pixel_values = steps.planes(interpolate(img, to.height, to.width, corner_to_corner)),
        original_images = steps.planes(img),
      }
    end
    return { sample = sample, collate = { original_images = "pad" } }
  end,
}

classes.DepthPro = {
  models = "depth_pro", only = "torchvision",
  defaults = { size = { 1536, 1536 }, resample = BILINEAR },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local to = config:flag "do_resize" and settings.extent(config, "size")
    return function(img)
      img = normalize(img, 0)
      img = to and resize(img, to.height, to.width, { antialias = false }) or img
      return { pixel_values = steps.planes(img) }
    end
  end,
}

--- OWLv2 blurs an image that shrinks. The torchvision backend blurs only if both sides do, takes
--- each side's deviation for the other, and cuts the Gaussian off sooner.
---@param img tensa.Tensor
---@param to { height: integer, width: integer }
---@param is_torch boolean
---@return tensa.Tensor
local function smoothed(img, to, is_torch)
  local down, across = (img.shape[1] / to.height - 1) / 2, (img.shape[2] / to.width - 1) / 2
  if (is_torch and math.min or math.max)(down, across) <= 0 then
    return img
  end
  local sigmas, lengths = is_torch and { across, down } or { down, across }, {}
  for axis, sigma in ipairs(sigmas) do
    sigmas[axis] = math.max(sigma, 1e-9)
    local reach = is_torch and math.ceil(3 * sigma) or sizes.round_half_up(4 * sigmas[axis])
    lengths[axis] = 2 * reach + 1
  end
  return image.blur(img, lengths, { sigma = sigmas })
end

classes.Owlv2 = {
  models = "owlv2", statistics = settings.CLIP, defaults = { size = { 960, 960 }, do_pad = true },
  recipe = function(config, options)
    config:reject("rescale", true)
    settings.reject_nearest(config)
    local rescale, normalize = halves(config, options)
    local to, pads = settings.extent(config, "size"), config:flag "do_pad"
    local resize, is_torch = steps.resizer("bilinear", options), options.backend == "torchvision"
    return function(img)
      local height, width = table.unpack(img.shape)
      local side = math.max(height, width)
      img = pads and resize(img, height, width, steps.in_corner(side, side)) or img
      img = smoothed(rescale(img), to, is_torch)
      img = is_torch and resize(img, to.height, to.width, { antialias = false })
        or interpolate(img, to.height, to.width, mirrored_centres)
      return { pixel_values = normalize(steps.planes(img)) }
    end
  end,
}

--- With 11 bits in each weight, and nothing rounded until both axes are done.
local blend_integers = tensa.fuse(function(a, b, share)
  local weight = (share * 2048 + 0.5):floor():cast "int32"
  return a * (2048 - weight) + b * weight
end)

---@type tensa.internal.Placing
local function centres(from, to)
  return (tensa.range(0, to - 1, 1, "float32") + 0.5) * (from / to) - 0.5
end

classes.SLANeXt = {
  models = "slanext slanet", only = "torchvision", statistics = settings.IMAGENET,
  fits = { "stretch" }, defaults = { size = { 512, 512 }, do_pad = true, pad_size = 512 },
  adjust = function(plan)
    local side = plan.resize and math.max(plan.resize.height, plan.resize.width)
    plan.resize = nil
    plan.before = side and function(img)
      local height, width = table.unpack(img.shape)
      height, width = sizes.scale(sizes.round, side / math.max(height, width), height, width)
      local sums = interpolate(img, height, width, centres, blend_integers)
      return ((sums + (1 << 21)) >> 22):cast "uint8"
    end
  end,
}

return classes
