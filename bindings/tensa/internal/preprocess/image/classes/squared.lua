--- Classes that put the whole image on a plain background.
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local CLIP, GRAY = settings.CLIP, { 127, 127, 127 }

---@type table<string, tensa.internal.ImageClass>
local classes = {}

classes.Llava = {
  models = "llava", statistics = CLIP,
  defaults = { size = { shortest_edge = 224 }, do_center_crop = true, crop_size = 224 },
  adjust = function(plan, config)
    local color = plan.pad and settings.color(config, "image_mean", 255)
    plan.pad, plan.before = nil, color and function(img) return steps.on_square(img, color) end
  end,
}

--- The background is the mean only if the config itself gives one, except in two PIL classes.
---@param config tensa.preprocess.Config
local function rewrite_backgrounds(config)
  for _, prefix in ipairs { "", "high_res_" } do
    local key = prefix .. "image_mean"
    config:set(prefix .. "background", config:get(key) and settings.color(config, key, 255) or GRAY)
    config:ignore { prefix .. "background" }
  end
end

--- Scales the long side, and pads to a square.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param prefix string of the settings to use
---@return fun(img: tensa.Tensor): tensa.Tensor
local function squarer(config, options, prefix)
  local resize = steps.resizer(settings.filter(config, prefix .. "resample", options.backend),
    options)
  local side = config:flag "do_resize" and settings.square(config, prefix .. "size")
  local least, pads = settings.side(config, "min_size"), config:flag "do_pad"
  local color = config:get(prefix .. "background")
  return function(img)
    local height, width = table.unpack(img.shape)
    if side then
      img = resize(img, sizes.at_least(least,
        sizes.scale(sizes.round, side / math.max(height, width), height, width)))
    end
    return pads and steps.on_square(img, color) or img
  end
end

for name, models in pairs { DeepseekVL = "deepseek_vl", Janus = "janus" } do
  classes[name] = {
    models = models, statistics = CLIP, rewrite = rewrite_backgrounds,
    defaults = { size = { 384, 384 }, min_size = 14, do_pad = true },
    recipe = function(config, options)
      if options.backend ~= "torchvision" then
        config:set("background", settings.color(config, "image_mean", 255))
      end
      local square, _, normalize = squarer(config, options, ""), steps.of(config, options)
      return function(img) return { pixel_values = normalize(steps.planes(square(img))) } end
    end,
  }
end

classes.DeepseekVLHybrid = {
  models = "deepseek_vl_hybrid", statistics = CLIP, rewrite = rewrite_backgrounds,
  defaults = {
    size = { 384, 384 }, min_size = 14, high_res_size = { 1024, 1024 },
    high_res_resample = settings.BICUBIC, high_res_image_mean = CLIP.mean,
    high_res_image_std = CLIP.std,
  },
  recipe = function(config, options)
    config:fixed { do_resize = true, do_pad = true }
    local large, small = squarer(config, options, "high_res_"), squarer(config, options, "")
    local values = settings.values(config)
    local normalize = steps.normalizer(values, options)
    values.normalize = values.normalize
      and settings.statistics(config, "high_res_image_mean", "high_res_image_std")
    local normalize_large = steps.normalizer(values, options)
    return function(img)
      img = large(img)
      return {
        pixel_values = normalize(steps.planes(small(img))),
        high_res_pixel_values = normalize_large(steps.planes(img)),
      }
    end
  end,
}

classes.Fuyu = {
  models = "fuyu",
  defaults = {
    size = { 1080, 1920 }, resample = settings.BILINEAR, do_pad = true, padding_value = 1,
  },
  recipe = function(config, options)
    config:reject("padding_mode", "constant")
    local resize, normalize = steps.of(config, options)
    local to, value = settings.extent(config, "size"), settings.color(config, "padding_value", 1)[1]
    local shrinks, pads = config:flag "do_resize", config:flag "do_pad"
    return function(img)
      local old_height, old_width = table.unpack(img.shape)
      local height, width = old_height, old_width
      if shrinks and (height > to.height or width > to.width) then
        height, width = sizes.fits.inside(height, width, to)
      end
      local planes = steps.planes(resize(img, height, width))
      planes = pads and steps.pad_planes(planes, to.height, to.width, value) or planes
      return {
        images = normalize(planes):expand_dims(1),
        image_unpadded_heights = tensa.tensor { height },
        image_unpadded_widths = tensa.tensor { width },
        image_scale_factors = tensa.tensor({ height / old_height }, "float32"),
        image_sizes = options.backend == "torchvision" and tensa.tensor { old_height, old_width }
          or nil,
      }
    end
  end,
}

return classes
