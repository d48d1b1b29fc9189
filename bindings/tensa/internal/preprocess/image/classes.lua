--- The image processors of transformers that are built in. Each file in classes/ has rows of them,
--- by their name without "ImageProcessor".
local errors = require "tensa.internal.errors"
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"

---@alias tensa.internal.ClassRecipe
---| fun(config: tensa.preprocess.Config, options: any, class: any): table|function

---@alias tensa.internal.Adjustment
---| fun(plan: tensa.internal.ImageSteps, config: tensa.preprocess.Config, options: any)

---@class tensa.internal.ImageClass
---@field models string the values of `model_type` that imply it
---@field only? "pil"|"torchvision" the backend, where transformers has just one
---@field defaults? table<string, any> of its settings, where they are not `USUAL`
---@field statistics? { mean: number[], std: number[] } the default ones, if not a half
---@field ignores? string[] settings that do not change an image's outputs
---@field lacks? string[] usual steps that it has not, and which therefore must be off
---@field rewrite? fun(config: tensa.preprocess.Config) legacy spellings, before the defaults
---@field note? string a limit, for the page of supported classes
---@field recipe? tensa.internal.ClassRecipe the plain one by default
---@field fits? string[] for the plain recipe: see there
---@field adjust? tensa.internal.Adjustment

local GROUPS = {
  "fixed", "cropped", "dense", "detection", "squared", "documents", "interpolated", "paddle",
  "keypoints", "packed", "sequences", "tiled", "local_tiles", "canvases", "prompts", "slices",
  "timm",
}

local USUAL = {
  do_resize = true, resample = settings.BICUBIC, do_rescale = true, rescale_factor = 1 / 255,
  do_normalize = true,
}

-- Conversion to RGB is always done, since transformers fails on grey without it. The others belong
-- to steps that may be switched off.
local HARMLESS_KEYS = {
  "do_convert_rgb", "size", "default_to_square", "resample", "crop_size", "rescale_factor",
  "image_mean", "image_std", "pad_size",
}

-- These change the result in some classes, so in any other they suggest that the class is wrong.
local FOREIGN_KEYS = {
  "crop_pct", "ensure_multiple_of", "image_grid_pinpoints", "include_top", "keep_aspect_ratio",
  "max_num_patches", "max_pixels", "min_pixels", "rescale_offset", "resize_mode", "size_divisor",
}

---@param config tensa.preprocess.Config
---@param class tensa.internal.ImageClass
local function fill_in(config, class)
  local defaults, statistics = class.defaults or {}, class.statistics or settings.HALF
  config:default(defaults)
  config:default(USUAL)
  config:default {
    image_mean = statistics.mean, image_std = statistics.std,
    default_to_square = not (defaults.size and defaults.size.shortest_edge),
  }
  for key in pairs(defaults) do
    config:ignore { not key:find "^do_" and key or nil }
  end
  config:ignore(HARMLESS_KEYS)
  config:ignore(class.ignores or {})
end

---@param name string
---@param class tensa.internal.ImageClass
---@return tensa.preprocess.Recipe
local function recipe_of(name, class)
  return function(config, options)
    options.backend = options.backend or class.only or "pil"
    if class.only and class.only ~= options.backend:match "%a+" then
      errors.fail("transformers has only the backend %s for %sImageProcessor", class.only, name)
    elseif class.rewrite then
      class.rewrite(config)
    end
    fill_in(config, class)
    config:reject("data_format", "channels_first")
    config:reject("input_data_format", "channels_last")
    for _, step in ipairs(class.lacks or {}) do
      config:reject(step)
    end
    local pipeline = (class.recipe or plain.recipe)(config, options, class)
    config:reject_unread(FOREIGN_KEYS)
    return pipeline
  end
end

---@type tensa.internal.Family[]
local families = {}
for _, group in ipairs(GROUPS) do
  for name, class in pairs(require("tensa.internal.preprocess.image.classes." .. group)) do
    families[#families + 1] = {
      name = name:lower(), class = name, models = class.models, recipe = recipe_of(name, class),
      note = class.note,
    }
  end
end
return families
