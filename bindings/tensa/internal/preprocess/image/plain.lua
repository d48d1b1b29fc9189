--- The recipe of most classes, and of the presets: resize, crop, rescale, normalise, pad.
local image = require "tensa.image"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

---@class tensa.internal.Resize
--- "stretch" goes to `height` and `width`. "inside" and "letterbox" fit within them, rounding down
--- and to nearest. "both_edges" is "shortest_edge", held back by `longest_edge`.
---@field fit "stretch"|"shortest_edge"|"longest_edge"|"both_edges"|"inside"|"letterbox"
---@field height? integer
---@field width? integer
---@field shortest_edge? integer
---@field longest_edge? integer
---@field rule? tensa.internal.SizeRule instead of the fit's own
---@field multiple? integer to which each side is then rounded up
---@field filter? tensa.image.Filter
---@field antialias? boolean
---@field convention? "opencv" of a letterbox

--- In order. Any step may be left out. Job folders hold this table, so a field that is added must
--- be absent where it changes nothing.
---@class tensa.internal.ImageSteps
---@field mode? "rgba"
---@field before? fun(img: tensa.Tensor): tensa.Tensor
---@field resizes_floats? boolean rescales first, so that the resize does not round
---@field resize? tensa.internal.Resize
---@field crop? { height: integer, width: integer, rounding?: "down"|"even", fill?: integer }
---@field bgr? boolean
---@field rescale? number a factor
---@field offset? number added after it
---@field normalize? { mean: number[], std: number[] } for the channels in the result's order
---@field after? fun(planes: tensa.Tensor): tensa.Tensor
---@field pad? { height?: integer, width?: integer, value?: number, mask?: boolean } to the largest
---@field channels_last? boolean
---@field names? { pixels?: string, old_size?: string, new_size?: string } of the outputs
---@field is_frame? boolean of a video

local plain = {}

---@param plan tensa.internal.ImageSteps
---@param options tensa.preprocess.RecipeOptions
---@return fun(img: tensa.Tensor): tensa.Tensor, integer, integer and its size before the crop
local function shaper(plan, options)
  local to, crop = plan.resize, plan.crop
  if to and crop and to.fit == "letterbox" then
    return function(img)
      return image.letterbox(img, crop.height, crop.width, { value = crop.fill, layout = "hwc" }),
        crop.height, crop.width
    end
  end
  local resize = steps.resizer(to and to.filter, options)
  local rule = to and (to.rule or sizes.fits[to.fit])
  return function(img)
    local height, width = table.unpack(img.shape)
    if not (to or crop) then
      return img, height, width
    elseif to and rule then
      height, width = sizes.snap(math.ceil, to.multiple or 1, rule(height, width, to))
    end
    local more = crop and steps.centered(height, width, crop, options) or {}
    more.antialias = to and to.antialias
    return resize(img, height, width, more), height, width
  end
end

--- The resize and the crop as a pipeline's `resize`, if they come first and one table can say them.
---@param plan tensa.internal.ImageSteps
---@param options tensa.preprocess.RecipeOptions
---@return tensa.image.ResizeOptions?
local function first_resize(plan, options)
  local to, crop, names = plan.resize, plan.crop, plan.names or {}
  if not (to and crop) or plan.before or plan.resizes_floats or names.old_size or names.new_size
    or to.rule or to.multiple or to.longest_edge then
    return nil
  end
  local how = {
    filter = to.filter, antialias = to.antialias, convention = steps.CONVENTIONS[options.backend],
    crop = { crop.height, crop.width }, rounding = crop.rounding,
  }
  if to.fit == "stretch" then
    how.height, how.width = to.height, to.width
  elseif to.fit == "shortest_edge" then
    how.shortest_edge = to.shortest_edge
  end
  -- A crop that overhangs is placed by `steps.centered`.
  local height, width = how.height or how.shortest_edge, how.width or how.shortest_edge
  return height and crop.height <= height and crop.width <= width and how or nil
end

---@param plan tensa.internal.ImageSteps
---@param options tensa.preprocess.RecipeOptions
---@return tensa.preprocess.Pipeline
function plain.pipeline(plan, options)
  local resize, names, pad = first_resize(plan, options), plan.names or {}, plan.pad
  local shape = shaper(resize and {} or plan, options)
  local is_split = plan.resizes_floats or plan.offset
  local rescale = steps.normalizer({ rescale = is_split and plan.rescale or nil }, options)
  local normalize = steps.normalizer(is_split and { normalize = plan.normalize } or plan, options)
  local name = names.pixels or "pixel_values"

  local function sample(img)
    local outputs = {}
    if names.old_size then
      outputs[names.old_size] = tensa.tensor { img.shape[1], img.shape[2] }
    end
    img = plan.before and plan.before(img) or img
    local x, new_height, new_width = shape(plan.resizes_floats and rescale(img) or img)
    if names.new_size then
      outputs[names.new_size] = tensa.tensor { new_height, new_width }
    end
    x = plan.bgr and x:reverse(3) or x
    x = plan.channels_last and x or steps.planes(x)
    x = normalize(plan.offset and rescale(x) + plan.offset or x, plan.channels_last and 0 or 2)
    x = plan.after and plan.after(x) or x
    if pad then
      local _, rows, columns = table.unpack(x.shape)
      local height, width = pad.height or rows, pad.width or columns
      local mask = pad.mask and steps.ones({ 1, rows, columns }, "int64", x.device)
      x = steps.pad_planes(x, height, width, pad.value)
      outputs.pixel_mask = mask and steps.pad_planes(mask, height, width)[1] or nil
    end
    outputs[name] = plan.is_frame and x:expand_dims(1) or x
    return outputs
  end

  local is_data = not (plan.before or plan.after or plan.resize and plan.resize.rule)
  local pipeline = {
    sample = sample, mode = plan.mode, resize = resize, settings = is_data and plan or nil,
    collate = pad and { [name] = "pad", pixel_mask = "pad" },
  }
  return plan.is_frame and steps.as_one_row(pipeline, options) or pipeline
end

--- For a class that swaps red and blue after it normalises.
---@param plan tensa.internal.ImageSteps
function plain.to_bgr(plan)
  local mean, std = plan.normalize and plan.normalize.mean, plan.normalize and plan.normalize.std
  plan.bgr = true
  plan.normalize = mean and std
    and { mean = { mean[3], mean[2], mean[1] }, std = { std[3], std[2], std[1] } }
end

--- A class's `fits` are the sizes that it takes, and its `adjust` changes the steps that were read.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param class tensa.internal.ImageClass
---@return tensa.preprocess.Pipeline
function plain.recipe(config, options, class)
  local plan = settings.values(config)
  if config:flag "do_resize" then
    plan.resize = settings.size(config, "size", class.fits)
    plan.resize.filter = settings.filter(config, "resample", options.backend)
  end
  if config:flag "do_center_crop" then
    plan.crop = settings.extent(config, "crop_size")
  end
  if config:flag "do_pad" then
    plan.pad = config:get "pad_size" and settings.extent(config, "pad_size") or {}
  end
  if class.adjust then
    class.adjust(plan, config, options)
  end
  return plain.pipeline(plan, options)
end

return plain
