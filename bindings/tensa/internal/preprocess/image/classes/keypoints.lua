--- SuperPoint, and the matchers, which take their images in pairs.
local errors = require "tensa.internal.errors"
local settings = require "tensa.internal.preprocess.image.settings"
local steps = require "tensa.internal.preprocess.image.steps"

--- Still with three channels. The weights add up to less than 1, so a grey image is left alone.
---@param img tensa.Tensor
---@return tensa.Tensor
local function to_gray(img)
  if img:eq(img[{ {}, {}, { 1, 1 } }]):all() then
    return img
  end
  return steps.tensor_gray(img):cast(img.dtype):broadcast_to(img.shape)
end

---@param batch table<string, tensa.Tensor>
---@return table<string, tensa.Tensor>
local function in_pairs(batch)
  local count, channels, height, width = table.unpack(batch.pixel_values.shape)
  if count % 2 ~= 0 then
    errors.fail("the model takes its images in pairs, got %d", count)
  end
  return { pixel_values = batch.pixel_values:reshape(-1, 2, channels, height, width) }
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { is_matcher?: boolean }
---@return tensa.preprocess.Pipeline
local function recipe(config, options, class)
  config:fixed { do_resize = true, do_rescale = true }
  local resize, rescale = steps.of(config, options)
  local to, grays = settings.extent(config, "size"), config:flag "do_grayscale"
  local grays_first = not class.is_matcher and options.backend == "torchvision"
  local function sample(img)
    img = rescale(resize(grays and grays_first and to_gray(img) or img, to.height, to.width))
    return { pixel_values = steps.planes(grays and not grays_first and to_gray(img) or img) }
  end
  local makes_pairs = class.is_matcher and not options.independent
  return { sample = sample, finish = makes_pairs and in_pairs or nil }
end

---@param models string
---@param is_matcher boolean
---@return tensa.internal.ImageClass
local function class(models, is_matcher)
  return {
    models = models, recipe = recipe, is_matcher = is_matcher, lacks = { "do_normalize" },
    note = is_matcher and "takes a list two at a time; a job keeps a row for each image" or nil,
    defaults = {
      size = { 480, 640 }, default_to_square = false, resample = settings.BILINEAR,
      do_normalize = false, do_grayscale = is_matcher,
    },
  }
end

return {
  SuperPoint = class("superpoint", false),
  SuperGlue = class("superglue", true),
  LightGlue = class("lightglue", true),
  EfficientLoFTR = class("efficientloftr", true),
}
