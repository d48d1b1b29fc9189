--- Qwen2-VL and its relatives, which keep an image near its own size, and pack the patches of a
--- whole batch into one sequence. A grid for each image says where its patches lie.
local cutting = require "tensa.internal.preprocess.image.cutting"
local rules = require "tensa.internal.preprocess.image.packed_sizes"
local settings = require "tensa.internal.preprocess.image.settings"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

---@class tensa.internal.PackedClass: tensa.internal.ImageClass
---@field sizing tensa.internal.PackedSizing
---@field order? string of a patch's axes; "ctyx" by default
---@field is_in_rows? boolean the patches come row by row, and not in the blocks that are merged
---@field keeps_squares? boolean a patch is `{planes, side, side}`, and not flat
---@field describe? fun(rows: integer, columns: integer, merge: integer): table the other outputs

local CLIP, MOST_FRAMES = settings.CLIP, 1024

---@param rows integer
---@param columns integer
---@return table<string, any>
local function grid_of(rows, columns)
  return { image_grid_thw = tensa.tensor { 1, rows, columns } }
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class tensa.internal.PackedClass
---@return tensa.preprocess.Pipeline
local function recipe(config, options, class)
  local resize, normalize = steps.of(config, options)
  local side, merge = settings.side(config, "patch_size"), settings.side(config, "merge_size")
  local how = { height = side, order = class.order or "ctyx" }
  how.merge = not class.is_in_rows and merge or nil
  how.frames = how.order:find "t" and config:count("temporal_patch_size", MOST_FRAMES) or nil
  local expands = class.defaults.patch_expand_factor and options.backend == "torchvision"
  local unit = side * merge * (expands and config:count("patch_expand_factor", 64) or 1)
  local rule = config:flag "do_resize" and class.sizing(config, unit)

  local function finish(outputs)
    local values = cutting.flatten(outputs.pixel_values, how, normalize)
    if values.dtype == "uint8" and options.backend ~= "torchvision" then
      values = values:cast "float32"
    end
    outputs.pixel_values = class.keeps_squares and values:reshape(#values, -1, side, side) or values
    return outputs
  end
  local function sample(img)
    if rule then
      local height, width, padded = rule(img.shape[1], img.shape[2])
      img = resize(img, height, width, padded and steps.in_corner(padded[1], padded[2]))
    end
    local patches, rows, columns = cutting.patches(img, how)
    local outputs = (class.describe or grid_of)(rows, columns, merge)
    outputs.pixel_values = patches
    return options.independent and finish(outputs) or outputs
  end
  -- The values are up to eight times the size of the bytes, so a batch is joined before that.
  return {
    sample = sample, collate = { pixel_values = "concat" },
    finish = not options.independent and finish or nil,
  }
end

---@param class table
---@return tensa.internal.PackedClass
local function packed(class)
  local defaults = { patch_size = 14, merge_size = 2, temporal_patch_size = 2 }
  for key, value in pairs(class.defaults or {}) do
    defaults[key] = value
  end
  if class.pixels then
    defaults.size = { shortest_edge = class.pixels[1], longest_edge = class.pixels[2] }
  end
  class.defaults, class.recipe = defaults, recipe
  return class
end

local QWEN_PIXELS, GLM_PIXELS = { 56 * 56, 28 * 28 * 1280 }, { 112 * 112, 28 * 28 * 15000 }
local ONE_FRAME = { temporal_patch_size = 1 }

--- `pixels` are the least and most that an image has by default.
---@type table<string, tensa.internal.PackedClass>
return {
  Qwen2VL = packed {
    models = "qwen2_vl colqwen2 cosmos3_omni exaone4_5 qwen2_5_omni qwen2_5_vl qwen3_5 qwen3_5_moe "
      .. "qwen3_omni_moe qwen3_vl qwen4_exp",
    statistics = CLIP, sizing = rules.qwen, pixels = QWEN_PIXELS,
  },
  CohereCompass = packed {
    models = "cohere_compass", statistics = CLIP, sizing = rules.qwen, pixels = QWEN_PIXELS,
  },
  Ernie4_5_VLMoe = packed {
    models = "ernie4_5_vl_moe", statistics = CLIP, sizing = rules.qwen, defaults = ONE_FRAME,
    pixels = { 56 * 56, 28 * 28 * 6177 }, lacks = { "min_pixels", "max_pixels" },
  },
  MiniMaxM3VL = packed {
    models = "minimax_m3_vl", only = "torchvision", statistics = CLIP, sizing = rules.qwen,
    pixels = { 4 * 28 * 28, 451584 },
    rewrite = function(config)
      local size = config:get "size"
      if type(size) == "table" and size[1] == 672 and size[2] == 672 then
        config:set("size", nil)
      end
    end,
  },
  VideoLlama3 = packed {
    models = "video_llama_3", sizing = rules.qwen, pixels = QWEN_PIXELS,
    defaults = { temporal_patch_size = 1, merge_size = 1 },
    describe = function(rows, columns, merge)
      return { image_grid_thw = tensa.tensor { 1, rows, columns }, image_merge_sizes = merge }
    end,
  },
  HunYuanVL = packed {
    models = "hunyuan_vl", statistics = CLIP, sizing = rules.qwen, is_in_rows = true,
    pixels = { 512 * 512, 2048 * 2048 }, defaults = { patch_size = 16, temporal_patch_size = 1 },
    rewrite = function(config) config:set("resample", settings.BICUBIC) end,
  },
  PaddleOCRVL = packed {
    models = "paddleocr_vl", statistics = CLIP, sizing = rules.paddle, defaults = ONE_FRAME,
    pixels = { 384 * 384, 1536 * 1536 }, is_in_rows = true, keeps_squares = true,
  },
  Glm4v = packed { models = "glm4v", statistics = CLIP, sizing = rules.glm, pixels = GLM_PIXELS },
  Glm46V = packed { models = "glm46v", statistics = CLIP, sizing = rules.glm, pixels = GLM_PIXELS },
  Glmga = packed {
    models = "glmga", statistics = CLIP, sizing = rules.glm, pixels = GLM_PIXELS,
    defaults = { patch_expand_factor = 1 },
  },
  Cosmos3Edge = packed {
    models = "cosmos3_edge", sizing = rules.glm, order = "yxct",
    pixels = { 256 * 256, 4096 * 4096 }, defaults = { patch_size = 16, temporal_patch_size = 1 },
  },
  Glm5Next = packed {
    models = "glm5_next", statistics = CLIP, sizing = rules.glm5,
    defaults = { patch_expand_factor = 1, min_image_tokens = 16, max_image_tokens = 8000 },
  },
  GlmImage = packed {
    models = "glm_image", statistics = CLIP, sizing = rules.glm_image, pixels = QWEN_PIXELS,
  },
  Kimi_K25 = packed {
    models = "kimi_k25", only = "torchvision", sizing = rules.kimi, order = "cyx",
    is_in_rows = true, keeps_squares = true,
    defaults = { size = { max_height = 512, max_width = 512 }, max_patches = 16384 },
  },
  NeoMME = packed {
    models = "neomme", only = "torchvision", sizing = rules.neomme, order = "yxc",
    defaults = { resample = settings.BILINEAR, patch_size = 32 },
    rewrite = function(config) config:fixed { merge_size = 1, do_resize = true } end,
    describe = function(rows, columns)
      return { image_grid_hw = tensa.tensor { rows, columns } }
    end,
  },
}
