--- Classes that cut an image up by rules that no other shares.
local cutting = require "tensa.internal.preprocess.image.cutting"
local grids = require "tensa.internal.preprocess.image.grids"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

---@type table<string, tensa.internal.ImageClass>
local classes = {}

--- Gemma 3's pan and scan: nearly square crops along an image that is long enough.
---@param config tensa.preprocess.Config
---@return fun(img: tensa.Tensor): tensa.Tensor[]
local function scanner(config)
  local least = settings.side(config, "pan_and_scan_min_crop_size")
  local most = config:count("pan_and_scan_max_num_crops", grids.MOST_TILES)
  local ratio = config:number "pan_and_scan_min_ratio_to_activate"
  return function(img)
    local is_tall = img.shape[1] > img.shape[2]
    local long, short = img.shape[is_tall and 1 or 2], img.shape[is_tall and 2 or 1]
    local wanted = math.min(long // least, sizes.round_half_up(long / short))
    local count = math.min(math.max(wanted, 2), most)
    local step, crops = math.ceil(long / count), {}
    for at = 1, long / short >= ratio and math.min(step, short) >= least and count or 0 do
      local range = { (at - 1) * step + 1, math.min(at * step, long) }
      crops[at] = img[is_tall and { range } or { {}, range }]
    end
    return crops
  end
end

classes.Gemma3 = {
  models = "gemma3 shieldgemma2 t5gemma2 t5gemma2_encoder",
  defaults = { size = { 224, 224 }, resample = settings.BILINEAR },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local scan = config:flag "do_pan_and_scan" and scanner(config)
    if scan then
      config:fixed { do_resize = true }
    end
    local to = config:flag "do_resize" and settings.extent(config, "size")
    local function sample(img)
      local parts = { img, table.unpack(scan and scan(img) or {}) }
      for at, part in ipairs(parts) do
        parts[at] = to and resize(part, to.height, to.width) or part
      end
      local values = cutting.stack(parts, normalize)
      return { pixel_values = scan and values or values[1], num_crops = #parts - 1 }
    end
    return { sample = sample, collate = { pixel_values = scan and "concat" or "stack" } }
  end,
}

classes.Inkling = {
  models = "inkling_mm_model", only = "torchvision", statistics = settings.CLIP,
  ignores = { "do_resize" },
  defaults = {
    size = { 40, 40 }, default_to_square = false, resample = settings.LANCZOS,
    rescale_image_max_upscaled_long_edge = 2048,
  },
  recipe = function(config, options)
    local resize, normalize = steps.of(config, options)
    local side, limit = settings.square(config, "size"), "rescale_image_max_upscaled_long_edge"
    local factor = config:get "rescale_image_frac" and config:number "rescale_image_frac" or 1
    local longest = config:get(limit) and config:count(limit) or settings.LONGEST_SIDE
    local function sample(img)
      local height, width = table.unpack(img.shape)
      local long = math.max(height, width)
      local scale = math.min(long * math.max(factor, 0), math.max(longest, long)) / long
      height, width = sizes.scale(sizes.round_half_up, scale, height, width)
      -- A width that is whole patches gets a column of nothing but padding.
      img = resize(img, height, width):cast "float32"
        :pad({ { 0, -height % side }, { 0, side - width % side }, { 0, 0 } }, { value = -1 })
      local how = { height = side, order = "tyxc", frames = 2 }
      local values = cutting.flatten(cutting.patches(img, how), how, normalize)
      return { pixel_values = values:reshape(-1, 2, side, side, 3), num_patches = #values }
    end
    return { sample = sample, collate = { pixel_values = "concat" } }
  end,
}

--- The proportions closest to the image's, of about as many slices as it has room for.
---@param wanted integer
---@param most integer
---@param ratio number
---@return tensa.internal.Grid
local function minicpm_grid(wanted, most, ratio)
  local best, least_gap = nil, math.huge
  for _, grid in ipairs(grids.all(math.max(wanted - 1, 2), math.min(wanted + 1, most))) do
    local gap = math.abs(math.log(ratio) - math.log(grid.columns / grid.rows))
    if gap < least_gap then
      best, least_gap = grid, gap
    end
  end
  return best --[[@as tensa.internal.Grid]]
end

--- MiniCPM-V lays all the patches of a batch side by side.
---@param outputs table<string, tensa.Tensor>
---@return table<string, tensa.Tensor>
local function side_by_side(outputs)
  outputs.pixel_values = outputs.pixel_values:permute(2, 3, 1, 4):flatten(3, 4):expand_dims(1)
  return outputs
end

classes.MiniCPMV4_6 = {
  models = "minicpmv4_6", note = "a job stores its patches as `{count, 3, side, side}`",
  defaults = { max_slice_nums = 9, scale_resolution = 448, patch_size = 14, slice_mode = true },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local resize, normalize = steps.of(config, options)
    local side = settings.side(config, "scale_resolution")
    local how = { height = settings.side(config, "patch_size"), order = "cyx" }
    local most = config:flag "slice_mode" and config:count("max_slice_nums", grids.MOST_TILES) or 1
    local function slice_size(height, width)
      local rows, unit = math.floor(side / math.sqrt(width / height)), 4 * how.height
      return sizes.at_least(unit,
        sizes.snap(sizes.round, unit, rows, math.floor(rows * (width / height))))
    end
    local function sample(img)
      local height, width = table.unpack(img.shape)
      local wanted = math.min(math.ceil(height * width / (side * side)), most)
      local grid = wanted > 1 and minicpm_grid(wanted, most, width / height)
      local parts, shapes = {}, {}
      if grid then
        local rows, columns = slice_size(
          sizes.at_least(1, sizes.round(height / grid.rows), sizes.round(width / grid.columns)))
        parts = cutting.over_grid(img, grid, { height = rows, width = columns }, resize)
      end
      table.insert(parts, 1, resize(img, slice_size(height, width)))
      for at, part in ipairs(parts) do
        local patches, rows, columns = cutting.patches(part, how)
        parts[at], shapes[at] = patches, { rows, columns }
      end
      local levels = tensa.concat(parts, 1)
      levels = options.backend == "torchvision" and levels:cast "float32" or levels
      return {
        pixel_values = normalize(levels),
        target_sizes = tensa.tensor(shapes, "int32"), num_patches_per_image = #parts,
        grids = tensa.tensor(grid and { grid.rows, grid.columns } or { 0, 0 }),
      }
    end
    return {
      sample = sample, collate = { pixel_values = "concat", target_sizes = "concat" },
      finish = not options.independent and side_by_side or nil,
    }
  end,
}

--- Grids of up to `most` tiles in PerceptionLM's order, which breaks its ties: those of the same
--- proportions together, and the larger first.
---@param most integer
---@return tensa.internal.Grid[]
local function perception_grids(most)
  local ordered, is_listed = {}, {}
  for count = most, 1, -1 do
    for _, largest in ipairs(grids.all(count, count)) do
      local ratio = largest.columns / largest.rows
      for rows = is_listed[ratio] and 0 or largest.rows, 1, -1 do
        local columns = largest.columns * rows
        ordered[#ordered + 1] = columns % largest.rows == 0
          and { rows = rows, columns = columns // largest.rows } or nil
      end
      is_listed[ratio] = true
    end
  end
  return ordered
end

--- The grid that enlarges the image most or, if none holds it, the closest that is more square.
---@param choices tensa.internal.Grid[]
---@param side integer
---@param height integer
---@param width integer
---@return tensa.internal.Grid
local function perception_grid(choices, side, height, width)
  local ratio, roomiest, most, closest, least_gap = width / height, nil, 0, nil, math.huge
  for _, grid in ipairs(choices) do
    local rows, columns, own = grid.rows * side, grid.columns * side, grid.columns / grid.rows
    local scale = math.min(columns / width, rows / height)
    local short = ratio > 1 and math.floor(scale * width / ratio)
      or ratio < 1 and math.floor(scale * height * ratio) or scale * height
    if rows >= height and columns >= width and short >= most then
      roomiest, most = grid, short
    end
    local gap = ratio >= 1 and ratio - own or own > ratio and 1 / ratio - 1 / own or -1
    if gap >= 0 and gap < least_gap then
      closest, least_gap = grid, gap
    end
  end
  return roomiest or closest --[[@as tensa.internal.Grid]]
end

classes.PerceptionLM = {
  models = "perception_lm", only = "torchvision",
  defaults = { vision_input_type = "thumb+tile", tile_size = 448, max_num_tiles = 36 },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local resize, normalize = steps.of(config, options)
    local tile = settings.extent(config, "tile_size")
    local choices = config:get "vision_input_type" == "thumb+tile"
      and perception_grids(config:count("max_num_tiles", grids.MOST_TILES))
    return function(img)
      local grid = choices and perception_grid(choices, tile.height, img.shape[1], img.shape[2])
      local tiles = grid and cutting.over_grid(img, grid, tile, resize) or {}
      table.insert(tiles, 1, resize(img, tile.height, tile.width))
      return { pixel_values = cutting.stack(tiles, normalize) }
    end
  end,
}

return classes
