--- Classes that take a list as the images of one prompt, so that it makes one row.
local cutting = require "tensa.internal.preprocess.image.cutting"
local grids = require "tensa.internal.preprocess.image.grids"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local LONGEST_FOR_IDEFICS3 = 4096

---@type table<string, tensa.internal.ImageClass>
local classes = {}

--- The torchvision backend pads into floats, even a mask.
---@param x tensa.Tensor
---@param options tensa.preprocess.RecipeOptions
---@return tensa.Tensor
local function as_padded(x, options)
  return options.backend == "torchvision" and x.dtype ~= "float32" and x:cast "float32" or x
end

---@param size tensa.internal.Resize
---@param height integer
---@param width integer
---@return integer
---@return integer
local function idefics2_size(size, height, width)
  if size.fit == "stretch" then
    return size.height, size.width
  elseif math.max(height, width) > size.longest_edge then
    height, width = sizes.long_side(size.longest_edge, height, width)
  end
  return sizes.at_least(size.shortest_edge, height, width)
end

--- The four quarters, and then the whole.
---@param img tensa.Tensor
---@return tensa.Tensor[]
local function with_quarters(img)
  local height, width = table.unpack(img.shape)
  local parts = {}
  for _, half in ipairs(img:split({ height // 2, height - height // 2 }, 1)) do
    table.move(half:split({ width // 2, width - width // 2 }, 2), 1, 2, #parts + 1, parts)
  end
  parts[#parts + 1] = img
  return parts
end

classes.Idefics2 = {
  models = "idefics2",
  defaults = { size = { shortest_edge = 378, longest_edge = 980 }, resample = settings.BILINEAR },
  recipe = function(config, options)
    config:fixed { do_pad = true }
    local resize, normalize = steps.of(config, options)
    local size = config:flag "do_resize"
      and settings.size(config, "size", { "both_edges", "stretch" })
    local splits = config:flag "do_image_splitting"
    local function sample(img)
      img = steps.on_white(img)
      local parts, masks, height, width = splits and with_quarters(img) or { img }, {}, 0, 0
      for at, part in ipairs(parts) do
        parts[at] = size and resize(part, idefics2_size(size, part.shape[1], part.shape[2])) or part
        height, width = math.max(height, parts[at].shape[1]), math.max(width, parts[at].shape[2])
      end
      for at, part in ipairs(parts) do
        local mask = steps.ones({ 1, part.shape[1], part.shape[2] }, "int64", img.device)
        parts[at] = steps.pad_planes(normalize(steps.planes(part)), height, width)
        masks[at] = steps.pad_planes(mask, height, width)
      end
      return {
        pixel_values = as_padded(tensa.stack(parts, 1), options),
        pixel_attention_mask = as_padded(tensa.concat(masks, 1), options),
      }
    end
    local collate = { pixel_values = "pad", pixel_attention_mask = "pad" }
    return steps.as_one_row({ sample = sample, collate = collate, mode = "rgba" }, options)
  end,
}

--- The long side is set, and the other made even.
---@param size tensa.internal.Resize
---@param old_height integer
---@param old_width integer
---@return integer
---@return integer
local function idefics3_size(size, old_height, old_width)
  if size.fit == "stretch" then
    return size.height, size.width
  end
  local height, width = sizes.long_side(size.longest_edge, old_height, old_width)
  height = height + (old_width >= old_height and height % 2 or 0)
  width = width + (old_width < old_height and width % 2 or 0)
  height, width = sizes.at_least(1, height, width)
  if math.max(height, width) > LONGEST_FOR_IDEFICS3 then
    return sizes.at_least(1, sizes.long_side(LONGEST_FOR_IDEFICS3, height, width))
  end
  return height, width
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
local function idefics3(config, options)
  local resize, normalize = steps.of(config, options)
  local size = config:flag "do_resize"
    and settings.size(config, "size", { "longest_edge", "stretch" })
  local side = settings.size(config, "max_image_size", { "longest_edge" }).longest_edge
  ---@cast side integer
  local splits, masks = config:flag "do_image_splitting", config:flag "do_pad"
  local tells = config:flag "return_row_col_info"
  local function sample(img)
    img = size and resize(img, idefics3_size(size, img.shape[1], img.shape[2])) or img
    local height, width = side, side
    if splits then
      local long = math.ceil(math.max(img.shape[1], img.shape[2]) / side) * side
      height, width = sizes.snap(math.ceil, side, sizes.long_side(long, img.shape[1], img.shape[2]))
    end
    img = resize(img, height, width)
    local tiles = cutting.tiles(img, side, side)
    local is_split = #tiles > 1
    tiles[#tiles + 1] = is_split and resize(img, side, side) or nil
    local values = cutting.stack(tiles, normalize)
    local mask = steps.ones({ #tiles, side, side }, "int64", img.device)
    return {
      pixel_values = masks and as_padded(values, options) or values,
      pixel_attention_mask = masks and as_padded(mask, options) or nil,
      rows = tells and tensa.tensor { is_split and height // side or 0 } or nil,
      cols = tells and tensa.tensor { is_split and width // side or 0 } or nil,
    }
  end
  local collate = { pixel_values = "concat", pixel_attention_mask = "concat" }
  return steps.as_one_row({ sample = sample, collate = collate }, options)
end

for name, models in pairs { Idefics3 = "idefics3", SmolVLM = "smolvlm" } do
  classes[name] = {
    models = models, recipe = idefics3,
    defaults = {
      size = { longest_edge = 4 * 364 }, max_image_size = { longest_edge = 364 },
      resample = settings.LANCZOS, do_image_splitting = true, do_pad = true,
    },
  }
end

classes.Mllama = {
  models = "mllama",
  defaults = { size = { 224, 224 }, resample = settings.BILINEAR, max_image_tiles = 4 },
  recipe = function(config, options)
    config:fixed { do_resize = true, do_pad = true }
    local resize, normalize = steps.of(config, options)
    local side, choices = settings.square(config, "size"), grids.of(config, nil, "max_image_tiles")
    local most = config:count "max_image_tiles"
    local function sample(img)
      local grid = grids.least_scaling(choices, side, img.shape[1], img.shape[2])
      local tiles = cutting.from_corner(steps.on_white(img), grid, side, resize)
      local id = grid.columns -- the grids are numbered by their rows, and then by their columns
      for rows = 1, grid.rows - 1 do
        id = id + most // rows
      end
      local values = cutting.stack(tiles, normalize):cast "float32"
      return {
        pixel_values = steps.pad_rows(values, most):expand_dims(1),
        aspect_ratio_mask = steps.pad_rows(tensa.ones({ #tiles }, "int64"), most):expand_dims(1),
        aspect_ratio_ids = tensa.tensor { id }, num_tiles = tensa.tensor { #tiles },
      }
    end
    return steps.as_one_row({ sample = sample, mode = "rgba" }, options)
  end,
}

return classes
