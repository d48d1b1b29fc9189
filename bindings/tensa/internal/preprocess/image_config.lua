--- Reads the settings that the image processors of transformers share.
local image_config = {}

-- A square of this side has about as many pixels as `image.load` allows.
image_config.LONGEST_SIDE = 22000

-- By Pillow's numbers.
local FILTERS = { [0] = "nearest", "lanczos", "bilinear", "bicubic", "box", "hamming" }

-- By the keys of a size, in order.
local FITS = {
  ["height width"] = "stretch",
  ["shortest_edge"] = "shortest_edge",
  ["longest_edge shortest_edge"] = "both_edges",
  ["max_height max_width"] = "inside",
}

-- These change the result in other families, so here they suggest that the family is wrong.
local FOREIGN_KEYS = {
  "crop_pct", "ensure_multiple_of", "image_grid_pinpoints", "include_top", "keep_aspect_ratio",
  "max_num_patches", "max_pixels", "min_pixels", "rescale_offset", "resize_mode", "size_divisor",
}

--- A size is an integer, `[height, width]`, or an object.
---@param config tensa.preprocess.Config
---@param key string
---@param is_square boolean what an integer means; otherwise, it is the shortest edge
---@return tensa.internal.Resize
local function read_size(config, key, is_square)
  local given = config:get(key)
  if type(given) ~= "table" then
    given = is_square and { height = given, width = given } or { shortest_edge = given }
  elseif #given == 2 then
    given = { height = given[1], width = given[2] }
  end
  local sides, names = {}, {}
  for name, side in pairs(given) do
    if side then
      sides[name] = type(side) == "number" and side >= 1 and math.tointeger(side)
        or config:fail(key, "made of positive integers")
      -- A longest edge only holds the size back, and some configs make it huge to switch it off.
      if name ~= "longest_edge" and side > image_config.LONGEST_SIDE then
        config:fail(key, ("at most %d pixels on a side"):format(image_config.LONGEST_SIDE))
      end
      names[#names + 1] = tostring(name)
    end
  end
  table.sort(names)
  return {
    fit = FITS[table.concat(names, " ")] or config:fail(key, "an integer, height and width, "
      .. "shortest_edge with or without longest_edge, or max_height and max_width"),
    height = sides.height or sides.max_height,
    width = sides.width or sides.max_width,
    shortest_edge = sides.shortest_edge,
    longest_edge = sides.longest_edge,
  }
end

---@param config tensa.preprocess.Config
---@param key string
---@return { height: integer, width: integer }
local function read_extent(config, key)
  local size = read_size(config, key, true)
  if size.fit ~= "stretch" then
    config:fail(key, "an integer, or height and width")
  end
  return { height = size.height, width = size.width }
end

---@param config tensa.preprocess.Config
---@param key string
---@return number[]
local function read_per_channel(config, key)
  local given = config:get(key)
  local values = type(given) == "table" and given or { given, given, given }
  for channel = 1, 3 do
    if #values ~= 3 or type(values[channel]) ~= "number" then
      config:fail(key, "a number, or one for each of red, green and blue")
    end
  end
  return values
end

---@param config tensa.preprocess.Config
---@return tensa.internal.Resize|nil
local function read_resize(config)
  config:default { do_resize = true }
  if not config:flag "do_resize" then
    return nil
  end
  local resize = read_size(config, "size", config:flag "default_to_square")
  resize.filter = FILTERS[config:get "resample"] or config:fail("resample", "from 0 to 5")
  return resize
end

---@param config tensa.preprocess.Config
---@return tensa.internal.ImageSteps
function image_config.steps(config)
  config:default { do_rescale = true, rescale_factor = 1 / 255, do_normalize = true }
  config:ignore { "do_convert_rgb" } -- always done: without it, transformers fails on grey
  -- These belong to steps that may be switched off.
  config:ignore { "size", "default_to_square", "resample", "crop_size", "rescale_factor",
    "image_mean", "image_std", "pad_size" }
  config:reject("data_format", "channels_first")
  config:reject("input_data_format", "channels_last")
  config:reject_unread(FOREIGN_KEYS)

  local steps = { resize = read_resize(config) }
  if config:flag "do_center_crop" then
    steps.crop = read_extent(config, "crop_size")
  end
  if config:flag "do_rescale" then
    steps.rescale = config:number "rescale_factor"
  end
  if config:flag "do_normalize" then
    local std = read_per_channel(config, "image_std")
    if std[1] == 0 or std[2] == 0 or std[3] == 0 then
      config:fail("image_std", "other than zero")
    end
    steps.normalize = { mean = read_per_channel(config, "image_mean"), std = std }
  end
  if config:flag "do_pad" then
    steps.pad = config:get "pad_size" and read_extent(config, "pad_size") or {}
  end
  return steps
end

return image_config
