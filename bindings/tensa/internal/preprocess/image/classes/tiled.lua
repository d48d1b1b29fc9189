--- Classes that stretch an image over a grid of tiles, and add a thumbnail of the whole.
local cutting = require "tensa.internal.preprocess.image.cutting"
local grids = require "tensa.internal.preprocess.image.grids"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local CLIP, WHOLE = settings.CLIP, { rows = 1, columns = 1 }

---@type table<string, tensa.internal.ImageClass>
local classes = {}

---@alias tensa.internal.GridRule fun(height: integer, width: integer): tensa.internal.Grid

---@param config tensa.preprocess.Config
---@param tile { height: integer, width: integer }
---@return tensa.internal.GridRule
local function closest(config, tile)
  local choices = grids.of(config, "min_patches", "max_patches")
  return function(...) return grids.closest(choices, tile.height * tile.width, ...) end
end

---@param config tensa.preprocess.Config
---@param tile { height: integer, width: integer }
---@return tensa.internal.GridRule
local function least_scaling(config, tile)
  local choices = grids.of(config, nil, "max_patches")
  return function(...) return grids.least_scaling(choices, tile.height, ...) end
end

--- The share of an image's pixels that is left when each cell of a grid is shrunk to a tile. Ovis2
--- measures this with the grid on its side.
---@param grid tensa.internal.Grid
---@param side integer
---@param height integer
---@param width integer
---@return number
local function coverage(grid, side, height, width)
  local function cell(length, count, at)
    return length // count + (at == count and length % count or 0)
  end
  local kept = 0
  for row = 1, grid.columns do
    for column = 1, grid.rows do
      local down, across = cell(height, grid.columns, row), cell(width, grid.rows, column)
      local long, short = math.max(down, across), math.min(down, across)
      kept = kept + (long > side and side * (short / long * side) or long * short)
    end
  end
  return kept / (height * width)
end

--- The fewest tiles that keep nine tenths of the pixels, or else those that keep most.
---@param config tensa.preprocess.Config
---@param tile { height: integer, width: integer }
---@return tensa.internal.GridRule
local function covering(config, tile)
  local choices = grids.of(config, nil, "max_patches")
  if #choices == 1 or not config:flag "use_covering_area_grid" then
    return closest(config, tile)
  end
  return function(height, width)
    local best, most = WHOLE, 0
    for _, grid in ipairs(choices) do
      if most > 0.9 and grid.rows * grid.columns > best.rows * best.columns then
        break
      end
      local share = coverage(grid, tile.height, height, width)
      if share > most then
        best, most = grid, share
      end
    end
    return best
  end
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { rule: function, is_ovis?: boolean }
---@return tensa.preprocess.Pipeline
local function recipe(config, options, class)
  config:fixed { do_resize = true }
  local resize, normalize = steps.of(config, options)
  local tile = settings.extent(config, "size")
  local rule = config:flag "crop_to_patches" and class.rule(config, tile)
  local function sample(img)
    local grid = rule and rule(img.shape[1], img.shape[2]) or WHOLE
    local tiles = cutting.over_grid(img, grid, tile, resize)
    if #tiles > 1 then
      table.insert(tiles, class.is_ovis and 1 or #tiles + 1, resize(img, tile.height, tile.width))
    end
    return {
      pixel_values = cutting.stack(tiles, normalize),
      num_patches = not class.is_ovis and #tiles or nil,
      grids = class.is_ovis and tensa.tensor { grid.rows, grid.columns },
    }
  end
  return { sample = sample, collate = { pixel_values = "concat" } }
end

classes.GotOcr2 = {
  models = "got_ocr2 aya_vision internvl qianfan_ocr", statistics = CLIP, recipe = recipe,
  rule = closest, defaults = { size = { 384, 384 }, min_patches = 1, max_patches = 12 },
}
classes.Cohere2Vision = {
  models = "cohere2_vision", only = "torchvision", statistics = CLIP, recipe = recipe,
  rule = least_scaling,
  defaults = { size = { 512, 512 }, crop_to_patches = true, min_patches = 1, max_patches = 12 },
}
classes.Ovis2 = {
  models = "ovis2", statistics = CLIP, recipe = recipe, rule = covering, is_ovis = true,
  defaults = {
    size = { 384, 384 }, min_patches = 1, max_patches = 12, use_covering_area_grid = true,
  },
}

classes.Lfm2Vl = {
  models = "lfm2_vl", only = "torchvision", ignores = { "do_resize", "max_num_patches" },
  defaults = {
    resample = settings.BILINEAR, downsample_factor = 2, do_image_splitting = true, min_tiles = 2,
    max_tiles = 10, use_thumbnail = true, min_image_tokens = 64, max_image_tokens = 256,
    encoder_patch_size = 16, tile_size = 512, max_pixels_tolerance = 2,
  },
  recipe = function(config, options)
    config:fixed { do_pad = true }
    local resize, normalize = steps.of(config, options)
    local side = settings.side(config, "encoder_patch_size")
    local tile = settings.extent(config, "tile_size")
    local how, unit = { height = side, order = "yxc" }, side * config:count("downsample_factor", 64)
    local budget = {
      least = config:count("min_image_tokens", 1 << 20) * unit * unit,
      most = config:count("max_image_tokens", 1 << 20) * unit * unit,
    }
    local choices = config:flag "do_image_splitting" and grids.of(config, "min_tiles", "max_tiles")
    local length = math.max(budget.most // (side * side),
      choices and (tile.height // side) * (tile.width // side) or 0)
    local largest = budget.most * config:number "max_pixels_tolerance"
    local has_thumbnail, tells = config:flag "use_thumbnail", config:flag "return_row_col_info"
    local function sample(img)
      local height, width = table.unpack(img.shape)
      local rows, columns = sizes.at_least(side, sizes.snap(sizes.round, unit, height, width))
      local grid = choices and #choices > 1 and rows * columns > largest
        and grids.closest(choices, tile.height * tile.width, height, width)
      local tiles = grid and cutting.over_grid(img, grid, tile, resize) or {}
      height, width = sizes.within_budget(unit, budget, height, width, unit)
      if #tiles == 0 or #tiles > 1 and has_thumbnail then
        tiles[#tiles + 1] = resize(img, height, width)
      end
      local values, masks, shapes = {}, {}, {}
      for at, part in ipairs(tiles) do
        local patches, down, across = cutting.patches(part, how)
        values[at] = steps.pad_rows(cutting.flatten(patches, how, normalize), length)
        masks[at] = steps.pad_rows(steps.ones({ #patches }, "int32", "cpu"), length)
        shapes[at] = { down, across }
      end
      local outputs = tells and {
        image_rows = (grid or WHOLE).rows, image_cols = (grid or WHOLE).columns,
        image_sizes = tensa.tensor { height, width },
      } or {}
      outputs.pixel_values, outputs.spatial_shapes = tensa.stack(values, 1), tensa.tensor(shapes)
      outputs.pixel_attention_mask = tensa.stack(masks, 1)
      return outputs
    end
    return {
      sample = sample,
      collate = {
        pixel_values = "concat", pixel_attention_mask = "concat", spatial_shapes = "concat",
      },
    }
  end,
}

return classes
