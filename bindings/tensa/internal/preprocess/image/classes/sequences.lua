--- Classes that scale an image to fill a fixed number of patches, and pad what is left over.
local cutting = require "tensa.internal.preprocess.image.cutting"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local MOST_PATCHES = 1 << 20

---@type table<string, tensa.internal.ImageClass>
local classes = {}

--- SigLIP 2 bisects for the scale, and only this far, which decides some sizes.
---@param side integer
---@param most integer patches
---@param height integer
---@param width integer
---@return integer
---@return integer
local function largest_within(side, most, height, width)
  local function at(scale) return sizes.snap(math.ceil, side, height * scale, width * scale) end
  local low, high = 1e-5 / 10, 100
  while high - low >= 1e-5 do
    local middle = (low + high) / 2
    local rows, columns = at(middle)
    if rows // side * (columns // side) <= most then
      low = middle
    else
      high = middle
    end
  end
  return at(low)
end

classes.Siglip2 = {
  models = "siglip2",
  defaults = { resample = settings.BILINEAR, patch_size = 16, max_num_patches = 256 },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local how = { height = settings.side(config, "patch_size"), order = "yxc" }
    local most, scales = config:count("max_num_patches", MOST_PATCHES), config:flag "do_resize"
    return function(img)
      img = scales and resize(img, largest_within(how.height, most, img.shape[1], img.shape[2]))
        or img
      local patches, rows, columns = cutting.patches(img, how)
      return {
        pixel_values = steps.pad_rows(cutting.flatten(patches, how, normalize), most),
        pixel_attention_mask = steps.pad_rows(steps.ones({ #patches }, "int32", "cpu"), most),
        spatial_shapes = tensa.tensor { rows, columns },
      }
    end
  end,
}

--- The column and row of each patch, from 0.
---@param rows integer
---@param columns integer
---@return tensa.Tensor `int64 {count, 2}`
local function positions_of(rows, columns)
  local order = tensa.range(0, rows * columns - 1)
  return tensa.stack({ order % columns, order // columns }, 2)
end

--- The most whole blocks that fit. A strip is one block thick.
---@param block integer
---@param most integer blocks
---@param height integer
---@param width integer
---@return integer
---@return integer
local function most_blocks(block, most, height, width)
  local scale = math.sqrt(most * block * block / (height * width))
  local rows, columns = sizes.snap(math.floor, block, scale * height, scale * width)
  if rows == 0 then
    return block, math.min(width // height, most) * block
  elseif columns == 0 then
    return math.min(height // width, most) * block, block
  end
  return rows, columns
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { merges?: boolean } whether a whole block is one patch
---@return fun(img: tensa.Tensor): table
local function gemma4(config, options, class)
  local resize, normalize = steps.of(config, options)
  settings.reject_nearest(config)
  local side, pool = settings.side(config, "patch_size"), config:count("pooling_kernel_size", 64)
  local tokens, scales = config:count("max_soft_tokens", MOST_PATCHES), config:flag "do_resize"
  local how = { height = class.merges and side * pool or side, order = "yxc" }
  local per_token = class.merges and 1 or pool * pool
  return function(img)
    if scales then
      img = resize(img, most_blocks(side * pool, tokens, img.shape[1], img.shape[2]))
    end
    local patches, rows, columns = cutting.patches(img, how)
    return {
      pixel_values = steps.pad_rows(cutting.flatten(patches, how, normalize), tokens * per_token),
      image_position_ids = steps.pad_rows(positions_of(rows, columns), tokens * per_token, -1),
      num_soft_tokens_per_image = #patches // per_token,
    }
  end
end

local GEMMA4_DEFAULTS = {
  do_normalize = false, patch_size = 16, max_soft_tokens = 280, pooling_kernel_size = 3,
}

classes.Gemma4 = {
  models = "gemma4", statistics = settings.UNCHANGED, defaults = GEMMA4_DEFAULTS, recipe = gemma4,
}
classes.Gemma4Unified = {
  models = "gemma4_unified", only = "torchvision", statistics = settings.UNCHANGED,
  defaults = GEMMA4_DEFAULTS, recipe = gemma4, merges = true,
}

--- By the image's own mean and deviation.
---@param img tensa.Tensor
---@param is_sample boolean divides by one less than the count, as PyTorch does
---@return tensa.Tensor
local function standardized(img, is_sample)
  local std = img:std { ddof = is_sample and 1 or 0 }
  return (img:cast "float32" - img:mean()) / math.max(std, 1 / math.sqrt(img.size))
end

--- Each patch starts with its row and column, from 1. Both backends resize with PyTorch.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { gives_sizes?: boolean }
---@return fun(img: tensa.Tensor): table
local function pix2struct(config, options, class)
  local patch = settings.extent(config, "patch_size")
  local most = config:count("max_patches", MOST_PATCHES)
  local how = { height = patch.height, width = patch.width, order = "yxc" }
  local resize, normalizes = steps.resizer("bilinear", options), config:flag "do_normalize"
  local function count(share) return math.max(math.min(math.floor(share), most), 1) end
  return function(img)
    local height, width = table.unpack(img.shape)
    local scale = math.sqrt(most * (patch.height / height) * (patch.width / width))
    height = count(scale * height / patch.height) * patch.height
    width = count(scale * width / patch.width) * patch.width
    img = normalizes and standardized(img, options.backend == "torchvision") or img:cast "float32"
    local patches, rows, columns =
      cutting.patches(resize(img, height, width, { convention = "torchvision" }), how)
    local positions = (positions_of(rows, columns):reverse(2) + 1):cast "float32":to(img.device)
    local outputs = class.gives_sizes
      and { height = height, width = width, rows = rows, cols = columns } or {}
    outputs.flattened_patches =
      steps.pad_rows(tensa.concat({ positions, patches:flatten(2, -1) }, 2), most)
    outputs.attention_mask = steps.pad_rows(steps.ones({ #patches }, "float32", "cpu"), most)
    return outputs
  end
end

local UNUSED_STEPS = { "do_resize", "do_rescale" }

classes.Pix2Struct = {
  models = "pix2struct", recipe = pix2struct, ignores = UNUSED_STEPS, lacks = { "is_vqa" },
  defaults = { patch_size = 16, max_patches = 2048 },
  note = "without `is_vqa`, which draws the question on the image",
}
classes.Kosmos2_5 = {
  models = "kosmos-2.5", recipe = pix2struct, ignores = UNUSED_STEPS, gives_sizes = true,
  defaults = { patch_size = 16, max_patches = 4096 },
}

return classes
