--- Donut and its relatives, which centre a page on a black sheet.
local errors = require "tensa.internal.errors"
local image = require "tensa.image"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"

local INK = 200 -- darker than this, once the page's levels are stretched to run from 0 to 255

---@param img tensa.Tensor
---@param backend string
---@return tensa.Tensor
local function without_margins(img, backend)
  local gray = backend == "torchvision" and steps.tensor_gray(img):cast "uint8"
    or image.grayscale(img)
  local least, most = gray:min(), gray:max()
  if least == most then
    return img
  end
  local is_ink = ((gray - least) / (most - least) * 255):lt(INK)
  local rows, columns = is_ink:any { 2, 3 }:nonzero(), is_ink:any { 1, 3 }:nonzero()
  return img[{ { rows:min(), rows:max() }, { columns:min(), columns:max() } }]
end

--- The long side is cut down to the sheet's, and the other follows it.
---@param sheet { height: integer, width: integer }
---@param height integer
---@param width integer
---@return integer
---@return integer
local function thumbnail_size(sheet, height, width)
  local rows, columns = math.min(height, sheet.height), math.min(width, sheet.width)
  if height > width then
    return rows, math.floor(width * rows / height)
  end
  return width > height and math.floor(height * columns / width) or rows, columns
end

---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class { is_nougat?: boolean }
---@return fun(img: tensa.Tensor): table
local function recipe(config, options, class)
  local resize, normalize = steps.of(config, options)
  local sheet, is_nougat = settings.extent(config, "size"), class.is_nougat
  local crops = is_nougat and config:flag "do_crop_margin"
  local aligns, scales = config:flag "do_align_long_axis", config:flag "do_resize"
  local shrinks, pads = config:flag "do_thumbnail", config:flag "do_pad"
  local may_reduce = is_nougat and options.backend ~= "torchvision"
  -- The PIL backend takes the number of "nearest", 0, for no filter at all.
  local is_bicubic = is_nougat or options.backend ~= "torchvision" and config:get "resample" == 0
  return function(img)
    img = crops and without_margins(img, options.backend) or img
    if aligns and (sheet.height - sheet.width) * (img.shape[1] - img.shape[2]) < 0 then
      img = img:transpose(1, 2):reverse(2)
    end
    if scales then
      local short = math.min(sheet.height, sheet.width)
      img = resize(img, sizes.short_side(short, nil, img.shape[1], img.shape[2]))
    end
    local height, width = table.unpack(img.shape)
    if shrinks then
      height, width = thumbnail_size(sheet, height, width)
    end
    -- From there on Pillow averages blocks first, and then resizes from a fraction of a pixel.
    if may_reduce and math.max(img.shape[1] / height, img.shape[2] / width) >= 4 then
      errors.fail('a strip of %d x %d is too thin for the backend "pil"; use "torchvision"',
        img.shape[1], img.shape[2])
    end
    local offset = { -((sheet.height - height) // 2), -((sheet.width - width) // 2) }
    img = resize(img, height, width, {
      filter = is_bicubic and "bicubic" or nil, offset = pads and offset or nil,
      crop = pads and { sheet.height, sheet.width } or nil,
    })
    return { pixel_values = normalize(steps.planes(img)) }
  end
end

---@param size integer[]
---@param crops_margin? boolean
---@return table<string, any>
local function defaults(size, crops_margin)
  return {
    size = size, resample = settings.BILINEAR, do_thumbnail = true, do_pad = true,
    do_crop_margin = crops_margin,
  }
end

---@type table<string, tensa.internal.ImageClass>
return {
  Donut = {
    models = "donut-swin", recipe = recipe, defaults = defaults { 2560, 1920 },
    rewrite = function(config)
      local size = config:get "size"
      config:set("size", type(size) == "table" and #size == 2 and { size[2], size[1] } or size)
    end,
  },
  Nougat = {
    models = "nougat", statistics = settings.IMAGENET, recipe = recipe, is_nougat = true,
    defaults = defaults({ 896, 672 }, true),
    note = 'with `"pil"`, refuses a page whose print is a strip of about 4 to 1 or thinner',
  },
  PPFormulaNet = {
    models = "pp_formulanet", only = "torchvision", recipe = recipe, is_nougat = true,
    statistics = { mean = { 0.7931, 0.7931, 0.7931 }, std = { 0.1738, 0.1738, 0.1738 } },
    defaults = defaults({ 768, 768 }, true),
  },
}
