--- Classes that give the whole image as one output, and its tiles, if it has any, as another.
local cutting = require "tensa.internal.preprocess.image.cutting"
local grids = require "tensa.internal.preprocess.image.grids"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

---@type table<string, tensa.internal.ImageClass>
local classes = {}

---@param tiles tensa.Tensor[] perhaps none
---@param normalize tensa.internal.Normalizer
---@param img tensa.Tensor that they are from
---@param side integer
---@return tensa.Tensor
local function stack_any(tiles, normalize, img, side)
  return tiles[1] and cutting.stack(tiles, normalize)
    or normalize(tensa.zeros({ 0, 3, side, side }, img.dtype, img.device))
end

--- transformers leaves out the outputs about tiles if no image of the batch has any.
---@param batch table<string, tensa.Tensor>
---@return table<string, tensa.Tensor>
local function without_empty(batch)
  for name, output in pairs(batch) do
    batch[name] = output.size > 0 and output or nil
  end
  return batch
end

---@param options tensa.preprocess.RecipeOptions
---@param sample fun(img: tensa.Tensor): table
---@return tensa.preprocess.Pipeline
local function with_local_tiles(options, sample)
  return {
    sample = sample, collate = { pixel_values_local = "concat", patch_newline_masks = "pad" },
    finish = not options.independent and without_empty or nil,
  }
end

classes.DeepseekOcr2 = {
  models = "deepseek_ocr2",
  defaults = {
    size = { 1024, 1024 }, crop_to_patches = true, min_patches = 2, max_patches = 6,
    tile_size = 768, background_color = { 127, 127, 127 },
  },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local resize, normalize = steps.of(config, options)
    local tile = settings.extent(config, "tile_size")
    local color = settings.color(config, "background_color", 1)
    local choices = config:flag "crop_to_patches" and grids.of(config, "min_patches", "max_patches")
    local side = choices and settings.extent(config, "size").height or tile.height
    return with_local_tiles(options, function(img)
      local height, width = table.unpack(img.shape)
      local long = math.max(height, width)
      local whole = resize(img, sizes.scale(sizes.round, side / long, height, width))
      local grid = choices and long > tile.height
        and grids.closest(choices, tile.height * tile.width, height, width)
      local tiles = grid and cutting.over_grid(img, grid, tile, resize) or {}
      return {
        pixel_values = normalize(steps.planes(steps.on_square(whole, color))),
        pixel_values_local = stack_any(tiles, normalize, img, tile.height),
        num_local_patches = #tiles,
      }
    end)
  end,
}

--- The side of Step 3's windows on an image of these sides, or nil if it has none.
---@param short integer
---@param long integer
---@param side integer of the thumbnail
---@param tile integer
---@return integer|nil
local function window_side(short, long, side, tile)
  if long <= side then
    return long / short > 1.5 and short or nil
  end
  return long / short > 4 and math.min(short, tile) or tile
end

classes.Step3p7 = {
  models = "step3p7", only = "torchvision", statistics = settings.CLIP, ignores = { "do_resize" },
  defaults = {
    size = { 728, 728 }, resample = settings.BILINEAR, patch_size = 504, max_image_size = 3024,
  },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local side, tile = settings.square(config, "size"), settings.side(config, "patch_size")
    local longest = config:count "max_image_size"
    return with_local_tiles(options, function(img)
      local height, width = table.unpack(img.shape)
      local short, long = math.min(height, width), math.max(height, width)
      if short < 32 and long / short > 4 then
        img, height, width = resize(img, height, width, steps.in_corner(long, long)), long, long
      end
      height, width = sizes.scale(math.floor, math.min(longest / long, 1), height, width)
      local whole, tiles, newlines = resize(resize(img, height, width), side, side), {}, {}
      local window = window_side(math.min(height, width), math.max(height, width), side, tile)
      if window then
        local function count(length)
          return math.max(length // window + (length % window > 0.2 * window and 1 or 0), 1)
        end
        local grid = { rows = count(height), columns = count(width) }
        local cell = { height = math.min(height, window), width = math.min(width, window) }
        tiles = cutting.over_grid(img, grid, cell, resize)
        for at, part in ipairs(tiles) do
          tiles[at], newlines[at] = resize(part, tile, tile), at % grid.columns == 0 and at < #tiles
        end
      end
      return {
        pixel_values = normalize(steps.planes(whole)), num_local_patches = #tiles,
        pixel_values_local = stack_any(tiles, normalize, img, tile),
        patch_newline_masks = tensa.tensor(newlines, "bool"),
      }
    end)
  end,
}

return classes
