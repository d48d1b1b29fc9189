--- Reads the settings that the image processors of transformers share.
local settings = {
  IMAGENET = { mean = { 0.485, 0.456, 0.406 }, std = { 0.229, 0.224, 0.225 } },
  CLIP = {
    mean = { 0.48145466, 0.4578275, 0.40821073 },
    std = { 0.26862954, 0.26130258, 0.27577711 },
  },
  HALF = { mean = { 0.5, 0.5, 0.5 }, std = { 0.5, 0.5, 0.5 } },
  UNCHANGED = { mean = { 0, 0, 0 }, std = { 1, 1, 1 } },

  -- Pillow's numbers, which `resample` uses.
  LANCZOS = 1, BILINEAR = 2, BICUBIC = 3,

  -- A square of this side has about as many pixels as `image.load` allows.
  LONGEST_SIDE = 22000,
}

local FILTERS = { [0] = "nearest", "lanczos", "bilinear", "bicubic", "box", "hamming" }

-- By the keys of a size, in order.
local FITS = {
  ["height width"] = "stretch",
  ["shortest_edge"] = "shortest_edge",
  ["longest_edge"] = "longest_edge",
  ["longest_edge shortest_edge"] = "both_edges",
  ["max_height max_width"] = "inside",
}
local SPELLINGS = {
  stretch = "height and width", shortest_edge = "a shortest edge", longest_edge = "a longest_edge",
  both_edges = "shortest_edge and longest_edge", inside = "max_height and max_width",
}
local USUAL_FITS = { "stretch", "shortest_edge", "both_edges", "inside" }

--- A size is an integer, `[height, width]`, or an object.
---@param config tensa.preprocess.Config
---@param key string
---@param fits? string[] those that the class takes
---@return tensa.internal.Resize
function settings.size(config, key, fits)
  local given = config:get(key)
  if type(given) ~= "table" then
    local is_square = key ~= "size" or config:flag "default_to_square"
    given = is_square and { height = given, width = given } or { shortest_edge = given }
  elseif #given == 2 then
    given = { height = given[1], width = given[2] }
  end
  local sides, names = {}, {}
  for name, side in pairs(given) do
    if side then
      sides[name] = type(side) == "number" and side >= 1 and math.tointeger(side)
        or config:fail(key, "made of positive integers")
      -- Beside a shortest edge, a longest one is a limit, which some configs make huge.
      if side > settings.LONGEST_SIDE and not (name == "longest_edge" and given.shortest_edge) then
        config:fail(key, ("at most %d pixels on a side"):format(settings.LONGEST_SIDE))
      end
      names[#names + 1] = tostring(name)
    end
  end
  table.sort(names)
  local choices = {}
  for _, fit in ipairs(fits or USUAL_FITS) do
    choices[#choices + 1] = SPELLINGS[fit]
    if fit == FITS[table.concat(names, " ")] then
      return {
        fit = fit,
        height = sides.height or sides.max_height, width = sides.width or sides.max_width,
        shortest_edge = sides.shortest_edge, longest_edge = sides.longest_edge,
      }
    end
  end
  return config:fail(key, table.concat(choices, ", or ")) --[[@as tensa.internal.Resize]]
end

---@param config tensa.preprocess.Config
---@param key string
---@return { height: integer, width: integer }
function settings.extent(config, key)
  local size = settings.size(config, key, { "stretch" })
  return { height = size.height, width = size.width }
end

--- The side of a size that must be square.
---@param config tensa.preprocess.Config
---@param key string
---@return integer
function settings.square(config, key)
  local size = settings.extent(config, key)
  return size.height == size.width and size.height or config:fail(key, "square") --[[@as integer]]
end

--- A number of pixels.
---@param config tensa.preprocess.Config
---@param key string
---@return integer
function settings.side(config, key)
  return config:count(key, settings.LONGEST_SIDE)
end

--- A side that is enlarged so that `crop_pct` of it is `side`.
---@param config tensa.preprocess.Config
---@param side integer
---@return integer
function settings.before_crop(config, side)
  local fraction = config:get "crop_pct"
  local edge = type(fraction) == "number" and fraction > 0 and math.floor(side / fraction) or 0
  if math.type(edge) ~= "integer" or edge < 1 or edge > settings.LONGEST_SIDE then
    config:fail("crop_pct", "a fraction of the image, such as 0.875")
  end
  return edge
end

---@param config tensa.preprocess.Config
---@param key string
---@return number[]
function settings.per_channel(config, key)
  local given = config:get(key)
  local values = type(given) == "table" and given or { given, given, given }
  for channel = 1, 3 do
    if #values ~= 3 or type(values[channel]) ~= "number" then
      config:fail(key, "a number, or one for each of red, green and blue")
    end
  end
  return values
end

--- Three levels, from a setting that holds them divided by `unit`.
---@param config tensa.preprocess.Config
---@param key string
---@param unit integer
---@return integer[]
function settings.color(config, key, unit)
  local color = {}
  for channel, value in ipairs(settings.per_channel(config, key)) do
    color[channel] = value >= 0 and value * unit < 256 and math.floor(value * unit)
      or config:fail(key, ("from 0 to %d, since it colours the padding"):format(255 // unit))
  end
  return color
end

---@param config tensa.preprocess.Config
---@param key string
---@param backend? string
---@return tensa.image.Filter
function settings.filter(config, key, backend)
  local last, number = backend == "torchvision" and settings.BICUBIC or #FILTERS, config:get(key)
  return FILTERS[number] and number <= last and FILTERS[number]
    or config:fail(key, "from 0 to " .. last) --[[@as tensa.image.Filter]]
end

--- For the classes that take the filter 0 to mean something else.
---@param config tensa.preprocess.Config
function settings.reject_nearest(config)
  if config:get "resample" == 0 then
    config:fail("resample", "other than 0")
  end
end

---@param config tensa.preprocess.Config
---@param mean_key string
---@param std_key string
---@return { mean: number[], std: number[] }
function settings.statistics(config, mean_key, std_key)
  local std = settings.per_channel(config, std_key)
  if std[1] == 0 or std[2] == 0 or std[3] == 0 then
    config:fail(std_key, "other than zero")
  end
  return { mean = settings.per_channel(config, mean_key), std = std }
end

--- The steps from levels to a model's values.
---@param config tensa.preprocess.Config
---@return tensa.internal.ImageSteps
function settings.values(config)
  return {
    rescale = config:flag "do_rescale" and config:number "rescale_factor" or nil,
    normalize = config:flag "do_normalize"
      and settings.statistics(config, "image_mean", "image_std") or nil,
  }
end

return settings
