--- Classes that keep an image's proportions on a padded canvas, and cut that into tiles.
local cutting = require "tensa.internal.preprocess.image.cutting"
local errors = require "tensa.internal.errors"
local grids = require "tensa.internal.preprocess.image.grids"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

---@type table<string, tensa.internal.ImageClass>
local classes = {}

---@param side integer
---@param counts integer[][]
---@return integer[][]
local function in_tiles(side, counts)
  local canvases = {}
  for at, count in ipairs(counts) do
    canvases[at] = { side * count[1], side * count[2] }
  end
  return canvases
end

--- LLaVA-NeXT's tiles: the image is centred on the best of the canvases that `key` lists.
---@param config tensa.preprocess.Config
---@param key string
---@param side integer
---@param resize tensa.internal.Resizer
---@return fun(img: tensa.Tensor): tensa.Tensor[]
local function any_resolution(config, key, side, resize)
  local given, canvases = config:get(key), {}
  for at = 1, math.max(type(given) == "table" and #given or 0, 1) do
    local canvas = type(given) == "table" and given[at]
    canvases[at] = {}
    for axis = 1, 2 do
      local length = type(canvas) == "table" and math.tointeger(canvas[axis] or 0) or 0
      canvases[at][axis] = length > 0 and length <= settings.LONGEST_SIDE and length
        or config:fail(key, "a list of [height, width]")
    end
  end
  return function(img)
    local canvas = grids.best_canvas(canvases, img.shape[1], img.shape[2])
    local height, width = sizes.touching(math.ceil, canvas, img.shape[1], img.shape[2])
    local offset = { -((canvas[1] - height) // 2), -((canvas[2] - width) // 2) }
    return cutting.tiles(resize(img, height, width, { crop = canvas, offset = offset }), side, side)
  end
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { counts_images?: boolean }
---@return tensa.preprocess.Pipeline
local function llava_next(config, options, class)
  local resize, normalize = steps.of(config, options)
  local size = settings.size(config, "size", { "shortest_edge", "stretch" })
  local height, width = sizes.fits[size.fit](1, 1, size) -- of the thumbnail
  local crop = config:get "crop_size" and settings.extent(config, "crop_size")
  local cut = any_resolution(config, "image_grid_pinpoints", crop and crop.height or height, resize)
  local scales, crops = config:flag "do_resize", config:flag "do_center_crop"
  if crops and not crop then
    config:fail("crop_size", "height and width")
  end
  local function sample(img)
    local tiles = { resize(img, height, width), table.unpack(cut(img)) }
    for at, tile in ipairs(tiles) do
      local rows, columns = table.unpack(tile.shape)
      if scales then
        rows, columns = sizes.fits[size.fit](rows, columns, size)
      end
      local window = crops and crop and steps.centered(rows, columns, crop, options)
      tiles[at] = resize(tile, rows, columns, window or nil)
    end
    return {
      pixel_values = cutting.stack(tiles, normalize),
      image_sizes = tensa.tensor { img.shape[1], img.shape[2] },
      batch_num_images = class.counts_images and 1,
    }
  end
  return { sample = sample, collate = { pixel_values = config:flag "do_pad" and "pad" or "stack" } }
end

classes.LlavaNext = {
  models = "llava_next granite4_vision llava_next_video", statistics = settings.CLIP,
  recipe = llava_next,
  defaults = {
    size = { shortest_edge = 224 }, do_center_crop = true, crop_size = 224, do_pad = true,
    image_grid_pinpoints = in_tiles(336, { { 1, 2 }, { 2, 1 }, { 2, 2 }, { 3, 1 }, { 1, 3 } }),
  },
}

local UP_TO_SIX = {}
for at = 0, 35 do
  UP_TO_SIX[at + 1] = { at // 6 + 1, at % 6 + 1 }
end

classes.LlavaOnevision = {
  models = "llava_onevision", statistics = settings.CLIP, recipe = llava_next, counts_images = true,
  defaults = {
    size = { 384, 384 }, default_to_square = false, do_pad = true,
    image_grid_pinpoints = in_tiles(384, UP_TO_SIX),
  },
}

classes.Aria = {
  models = "aria", ignores = { "do_resize" },
  defaults = {
    max_image_size = 980, min_image_size = 336,
    split_resolutions = in_tiles(490, {
      { 1, 2 }, { 1, 3 }, { 1, 4 }, { 1, 5 }, { 1, 6 }, { 1, 7 }, { 1, 8 }, { 2, 4 }, { 2, 3 },
      { 2, 2 }, { 2, 1 }, { 3, 1 }, { 3, 2 }, { 4, 1 }, { 4, 2 }, { 5, 1 }, { 6, 1 }, { 7, 1 },
      { 8, 1 },
    }),
  },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local side = settings.side(config, "max_image_size")
    local least = config:count("min_image_size", side)
    local cut = config:flag "split_image"
      and any_resolution(config, "split_resolutions", side, resize)
    local function sample(img)
      local tiles, masks = cut and cut(img) or { img }, {}
      for at, tile in ipairs(tiles) do
        local height, width = table.unpack(tile.shape)
        local short = math.floor(math.min(height, width) * (side / math.max(height, width)))
        height, width = sizes.at_least(least, width >= height and short or side,
          width >= height and side or short)
        tiles[at] = resize(tile, height, width, steps.in_corner(side, side))
        masks[at] = steps.pad_planes(steps.ones({ 1, height, width }, "bool", "cpu"), side, side)
      end
      return {
        pixel_values = cutting.stack(tiles, normalize), pixel_mask = tensa.concat(masks, 1),
        num_crops = #tiles,
      }
    end
    local function finish(batch)
      batch.num_crops = tensa.tensor(batch.num_crops:max())
      return batch
    end
    return {
      sample = sample, collate = { pixel_values = "concat", pixel_mask = "concat" },
      finish = not options.independent and finish or nil,
    }
  end,
}

--- Llama 4 computes in bfloat16, but for the factor.
---@param values tensa.internal.ImageSteps
---@param options tensa.preprocess.RecipeOptions
---@return tensa.internal.Normalizer
local function in_bfloat16(values, options)
  local mean = tensa.tensor(values.normalize.mean, "bfloat16", options.device):reshape(3, 1, 1)
  local std = tensa.tensor(values.normalize.std, "bfloat16", options.device):reshape(3, 1, 1)
  return tensa.fuse(function(x)
    return ((x:cast "float32" * values.rescale):cast "bfloat16" - mean) / std
  end)
end

classes.Llama4 = {
  models = "llama4", only = "torchvision",
  defaults = { size = { 336, 336 }, resample = settings.BILINEAR, max_patches = 16 },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local values, resize, normalize = settings.values(config), steps.of(config, options)
    normalize = values.rescale and values.normalize and in_bfloat16(values, options) or normalize
    local side, choices = settings.square(config, "size"), grids.of(config, nil, "max_patches")
    local fills = config:flag "resize_to_max_canvas"
    local function sample(img)
      local grid = grids.least_scaling(choices, side, img.shape[1], img.shape[2], fills)
      local tiles = cutting.from_corner(img, grid, side, resize, fills)
      tiles[#tiles + 1] = #tiles > 1 and resize(img, side, side) or nil
      return {
        pixel_values = cutting.stack(tiles, normalize),
        aspect_ratios = tensa.tensor { grid.rows, grid.columns },
      }
    end
    return { sample = sample, collate = { pixel_values = "concat" } }
  end,
}

--- Phi-4's mask of the patches that hold some of the image, and the tokens that it then costs.
---@param canvas integer[]
---@param size integer[] of the image on it
---@param patch integer
---@param per_tile integer patches along a tile's side
---@return tensa.Tensor `{tiles, per_tile, per_tile}`, starting with the thumbnail's
---@return integer
local function phi4_mask(canvas, size, patch, per_tile)
  local rows, columns = canvas[1] // patch, canvas[2] // patch
  local below, beside = (canvas[1] - size[1]) // patch, (canvas[2] - size[2]) // patch
  local mask = tensa.ones { rows - below, columns - beside }:pad { { 0, below }, { 0, beside } }
    :reshape(rows // per_tile, per_tile, -1, per_tile):transpose(2, 3)
  local pooled = mask[{ {}, {}, { 1, -1, 2 }, { 1, -1, 2 } }]:cast "int64"
  return tensa.concat({ tensa.ones { 1, per_tile, per_tile }, mask:flatten(1, 2) }, 1),
    256 + 1 + pooled:sum() + pooled[{ {}, 1, {}, 1 }]:sum() + 16
end

classes.Phi4Multimodal = {
  models = "phi4_multimodal", only = "torchvision", ignores = { "do_resize" },
  defaults = { size = { 448, 448 }, patch_size = 14, dynamic_hd = 36 },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local side, patch = settings.square(config, "size"), settings.side(config, "patch_size")
    local choices, most = grids.of(config, nil, "dynamic_hd"), config:count "dynamic_hd"
    if side % patch ~= 0 then
      config:fail("size", "a multiple of patch_size")
    end
    local function sample(img)
      local height, width = table.unpack(img.shape)
      local grid = { rows = math.ceil(height / side), columns = math.ceil(width / side) }
      if grid.rows * grid.columns > most then
        grid = grids.closest(choices, side * side, height, width)
      end
      local canvas = { grid.rows * side, grid.columns * side }
      height, width = sizes.touching(math.floor, canvas, height, width)
      if math.min(height, width) < 10 then
        errors.fail("at %d x %d, it is too thin for the model", height, width)
      end
      img = normalize(resize(img, height, width,
        { filter = "bilinear", crop = canvas, offset = { 0, 0 }, value = 255 }), 0)
      local tiles = cutting.tiles(img, side, side)
      table.insert(tiles, 1, resize(img, side, side, { antialias = false }))
      local mask, tokens = phi4_mask(canvas, { height, width }, patch, side // patch)
      return {
        image_pixel_values = cutting.stack(tiles), image_sizes = tensa.tensor(canvas),
        image_attention_mask = mask, num_img_tokens = tokens,
      }
    end
    return {
      sample = sample,
      collate = { image_pixel_values = "pad", image_attention_mask = { "pad", value = 1 } },
    }
  end,
}

return classes
