--- timm's models, whose config.json has the settings under `pretrained_cfg`, or in old ones bare.
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"

local DEFAULTS = {
  input_size = { 3, 224, 224 }, interpolation = "bicubic", crop_pct = 0.875, crop_mode = "center",
  mean = settings.IMAGENET.mean, std = settings.IMAGENET.std,
}
local FILTERS = {
  nearest = true, bilinear = true, bicubic = true, box = true, hamming = true, lanczos = true,
}

--- timm's evaluation transform. Its `crop_mode` stretches, or covers the size, or fits within it.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
local function timm(config, options)
  local own = type(config:get "pretrained_cfg") == "table" and config:get "pretrained_cfg"
  for key, default in pairs(DEFAULTS) do
    config:set(key, (own or config.values)[key] or default)
  end
  local shape, filter = config:get "input_size", config:get "interpolation"
  if type(shape) ~= "table" or #shape ~= 3 or shape[1] ~= 3 then
    config:fail("input_size", "[3, height, width]")
  elseif not FILTERS[filter] then
    config:fail("interpolation", "one of Pillow's filters")
  end
  config:set("input_size", { shape[2], shape[3] })
  local size, mode = settings.extent(config, "input_size"), config:get "crop_mode"
  local rows = settings.before_crop(config, size.height)
  local columns = settings.before_crop(config, size.width)
  local function proportional(pick, height, width)
    local ratio = pick(height / rows, width / columns)
    return sizes.round(height / ratio), sizes.round(width / ratio)
  end
  local plan = {
    resize = { fit = "stretch", height = rows, width = columns, filter = filter },
    crop = { height = size.height, width = size.width, rounding = "even" },
    rescale = 1 / 255, normalize = settings.statistics(config, "mean", "std"),
  }
  if mode == "border" then
    local resize, color = steps.resizer(filter, options), settings.color(config, "mean", 255)
    for channel, mean in ipairs(plan.normalize.mean) do
      color[channel] = math.min(sizes.round(255 * mean), 255)
    end
    plan.resize = nil
    function plan.before(img)
      img = resize(img, proportional(math.max, img.shape[1], img.shape[2]))
      return steps.on_canvas(img, math.max(img.shape[1], size.height),
        math.max(img.shape[2], size.width), color)
    end
  elseif mode == "center" and rows == columns then
    plan.resize = { fit = "shortest_edge", shortest_edge = rows, filter = filter }
  elseif mode == "center" then
    function plan.resize.rule(height, width) return proportional(math.min, height, width) end
  elseif mode ~= "squash" then
    config:fail("crop_mode", '"center", "squash" or "border"')
  end
  return plain.pipeline(plan, options)
end

---@type table<string, tensa.internal.ImageClass>
return {
  TimmWrapper = {
    models = "timm_wrapper timm", only = "pil", recipe = timm,
    ignores = { "do_resize", "do_rescale", "do_normalize", "do_pooling" },
  },
}
