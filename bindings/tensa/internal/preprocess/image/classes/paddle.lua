--- PaddleOCR's models of layout, orientation, and lines of text.
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local BILINEAR = settings.BILINEAR
local IMAGENET_BGR = { mean = { 0.406, 0.456, 0.485 }, std = { 0.225, 0.224, 0.229 } }

---@type table<string, tensa.internal.ImageClass>
local classes = {}

for version = 2, 3 do
  classes["PPDocLayoutV" .. version] = {
    models = "pp_doclayout_v" .. version, only = "torchvision", statistics = settings.UNCHANGED,
    defaults = { size = { 800, 800 } },
    adjust = function(plan)
      if plan.resize then
        plan.resize.antialias = false
      end
    end,
  }
end

classes.PPLCNet = {
  models = "pp_lcnet", only = "torchvision", statistics = IMAGENET_BGR, lacks = { "do_pad" },
  defaults = {
    size = { 256, 256 }, resample = BILINEAR, do_center_crop = true, crop_size = 224,
    resize_short = 256, size_divisor = 1,
  },
  adjust = function(plan, config)
    plain.to_bgr(plan)
    if plan.resize and config:get "resize_short" then
      local short = settings.side(config, "resize_short")
      plan.resize.multiple = config:get "size_divisor" and settings.side(config, "size_divisor")
      function plan.resize.rule(height, width)
        return sizes.scale(sizes.round, short / math.min(height, width), height, width)
      end
    end
  end,
}

---@type table<string, fun(side: integer, short: integer, long: integer): number>
local LIMITS = {
  max = function(side, _, long) return math.min(side / long, 1) end,
  min = function(side, short) return math.max(side / short, 1) end,
  resize_long = function(side, _, long) return side / long end,
}

classes.PPOCRV5ServerDet = {
  models = "pp_ocrv5_server_det pp_ocrv5_mobile_det pp_ocrv6_medium_det pp_ocrv6_small_det",
  only = "torchvision", statistics = IMAGENET_BGR,
  defaults = {
    resample = BILINEAR, limit_side_len = 960, limit_type = "max", max_side_limit = 4000,
  },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local resize, normalize = steps.of(config, options)
    local limit = LIMITS[config:get "limit_type"]
      or config:fail("limit_type", '"max", "min" or "resize_long"')
    local side = settings.side(config, "limit_side_len")
    local longest = config:get "max_side_limit" and config:count "max_side_limit" or math.huge
    return function(img)
      local height, width = table.unpack(img.shape)
      local scale = limit(side, math.min(height, width), math.max(height, width))
      local rows, columns = sizes.scale(math.floor, scale, height, width)
      scale = math.min(longest / math.max(rows, columns), 1)
      rows, columns = sizes.scale(math.floor, scale, rows, columns)
      rows, columns = sizes.at_least(32, sizes.snap(sizes.round, 32, rows, columns))
      img = resize(img:cast "float32", rows, columns)
      return {
        pixel_values = normalize(steps.planes(img)):reverse(1),
        target_sizes = tensa.tensor({ height, width }, "float32"),
      }
    end
  end,
}

--- Every line of a batch is stretched to the width that the widest one needs.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { is_v6?: boolean }
---@return tensa.preprocess.Pipeline
local function read_lines(config, options, class)
  config:fixed { do_resize = true }
  local resize, normalize = steps.of(config, options)
  local to, widest = settings.extent(config, "size"), settings.side(config, "max_image_width")
  local pad = config:flag "do_pad" and settings.extent(config, "pad_size")

  local function stretch(img, like)
    local ratio = like[2] / like[1]
    local width = math.floor(to.height * math.max(ratio, to.width / to.height))
    width = width > widest and widest or math.min(width, math.ceil(to.height * ratio))
    img = class.is_v6 and resize(img, to.height, width, { antialias = false }):reverse(3)
      or resize(img:cast "float32", to.height, width)
    local planes = normalize(steps.planes(img))
    return pad and width < pad.width and steps.pad_planes(planes, pad.height, pad.width) or planes
  end
  if options.independent then
    local function sample(img) return { pixel_values = stretch(img, img.shape) } end
    return { sample = sample, collate = { pixel_values = "pad" } }
  end

  local function finish(batch)
    local shapes, lines, start = batch.shapes:to_table(), {}, 0
    local like = shapes[batch.shapes[{ {}, 2 }]:argmax()]
    for at, shape in ipairs(shapes) do
      local stop = start + shape[1] * shape[2] * 3
      lines[at], start = stretch(batch.bytes[{ { start + 1, stop } }]:reshape(shape), like), stop
    end
    return { pixel_values = tensa.stack(lines, 1) }
  end
  local function sample(img) return { bytes = img:flatten(), shapes = tensa.tensor(img.shape) } end
  return { sample = sample, collate = { bytes = "concat" }, finish = finish }
end

local LINE_DEFAULTS = {
  size = { 48, 320 }, resample = BILINEAR, do_pad = true, pad_size = { 48, 320 },
  max_image_width = 3200,
}

classes.PPOCRV5ServerRec = {
  models = "pp_ocrv5_server_rec pp_ocrv5_mobile_rec", only = "torchvision",
  defaults = LINE_DEFAULTS, recipe = read_lines,
}
classes.PPOCRV6SmallRec = {
  models = "pp_ocrv6_small_rec pp_ocrv6_tiny_rec", only = "torchvision",
  defaults = LINE_DEFAULTS, recipe = read_lines, is_v6 = true,
}

return classes
