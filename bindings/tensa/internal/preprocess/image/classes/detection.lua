--- Detectors and segmenters, which keep the whole image, and mostly pad the batch to one size.
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local BILINEAR, IMAGENET = settings.BILINEAR, settings.IMAGENET
local EDGES = { shortest_edge = 800, longest_edge = 1333 }
local FITS, NO_CROP = { "both_edges", "stretch", "inside" }, { "do_center_crop" }
local ANNOTATIONS = { "do_convert_annotations", "format", "max_size" }

---@type table<string, tensa.internal.ImageClass>
local classes = {}

---@param plan tensa.internal.ImageSteps
local function with_mask(plan)
  if plan.pad then
    plan.pad.mask = true
  end
end

--- An integer size is the shortest edge, and `max_size` the longest.
---@param config tensa.preprocess.Config
local function rewrite_size(config)
  local size = config:get "size"
  if type(size) == "number" then
    local longest = config:get "max_size" and config:count "max_size"
    size = { shortest_edge = size, longest_edge = longest }
  end
  config:set("size", size or EDGES)
end

---@param models string
---@param adjust? fun(plan: tensa.internal.ImageSteps)
---@return tensa.internal.ImageClass
local function detr(models, adjust)
  return {
    models = models, statistics = IMAGENET, fits = FITS, lacks = NO_CROP, ignores = ANNOTATIONS,
    defaults = { resample = BILINEAR }, adjust = adjust or with_mask,
    rewrite = function(config)
      config:default { pad_and_return_pixel_mask = true, max_size = 1333 }
      config:default { do_pad = config:flag "pad_and_return_pixel_mask" }
      rewrite_size(config)
    end,
  }
end

classes.Detr = detr "detr omdet-turbo table-transformer"
classes.ConditionalDetr = detr "conditional_detr"
classes.DeformableDetr = detr "deformable_detr lw_detr"
classes.GroundingDino = detr "grounding-dino mm-grounding-dino"

classes.RfDetr = detr("rf_detr", function(plan)
  with_mask(plan)
  plan.resizes_floats = true
end)
classes.RfDetr.only = "torchvision"

classes.Yolos = detr("yolos", function(plan)
  with_mask(plan)
  local to = plan.resize
  if to and to.fit == "both_edges" then
    function to.rule(height, width)
      return sizes.snap(math.floor, 16,
        sizes.short_side(to.shortest_edge, to.longest_edge, height, width, width < height))
    end
  end
end)

classes.RTDetr = {
  models = "rt_detr deimv2", statistics = IMAGENET, fits = FITS, lacks = NO_CROP,
  ignores = ANNOTATIONS, adjust = with_mask,
  defaults = {
    size = { 640, 640 }, default_to_square = false, resample = BILINEAR, do_normalize = false,
  },
}

for name, models in pairs { MaskFormer = "maskformer", Mask2Former = "mask2former" } do
  classes[name] = {
    models = models, statistics = IMAGENET, fits = FITS, lacks = NO_CROP,
    ignores = { "do_reduce_labels" }, defaults = { resample = BILINEAR, size_divisor = 32 },
    rewrite = function(config)
      if not config:get "size" then
        config:set("size", { shortest_edge = 800, longest_edge = config:get "max_size" or 1333 })
      end
      rewrite_size(config)
      config:set("do_pad", true)
    end,
    adjust = function(plan, config)
      with_mask(plan)
      if plan.resize and config:get "size_divisor" ~= 0 then
        plan.resize.multiple = settings.side(config, "size_divisor")
      end
    end,
  }
end

classes.OneFormer = {
  models = "oneformer", statistics = IMAGENET, lacks = NO_CROP, ignores = { "do_reduce_labels" },
  defaults = { size = EDGES, resample = BILINEAR },
  adjust = function(plan) plan.pad = { mask = true } end,
}

classes.Sam = {
  models = "sam sam_hq", statistics = IMAGENET, fits = { "longest_edge" },
  defaults = {
    size = { longest_edge = 1024 }, resample = BILINEAR, do_pad = true, pad_size = 1024,
  },
  adjust = function(plan)
    plan.names = { old_size = "original_sizes", new_size = "reshaped_input_sizes" }
  end,
}

--- Squares of `side` along the image's longer axis, evenly overlapping, and where each lies.
---@param planes tensa.Tensor
---@param side integer
---@return tensa.Tensor
---@return tensa.Tensor
local function windows(planes, side)
  local is_tall = planes.shape[2] > planes.shape[3]
  local length = planes.shape[is_tall and 2 or 3]
  local count, parts, offsets = math.ceil(length / side), {}, {}
  local overlap = count > 1 and (count * side - length) / (count - 1) or 0
  for at = 1, count do
    local start = math.floor((at - 1) * (side - overlap))
    local range = { start + 1, math.min(start + side, length) }
    parts[at] = planes[is_tall and { {}, range } or { {}, {}, range }]
    offsets[at] = { 0, start, start + side }
  end
  return tensa.stack(parts, 1), tensa.tensor(offsets)
end

--- The first of a window's offsets says which image of the batch it is from.
---@param batch table<string, tensa.Tensor>
---@return table<string, tensa.Tensor>
local function number_images(batch)
  batch.patch_offsets[{ {}, 1 }] = batch.patch_offsets[{ {}, 2 }]:eq(0):cumsum(1) - 1
  return batch
end

classes.Eomt = {
  models = "eomt eomt_dinov3", statistics = IMAGENET,
  defaults = { size = { shortest_edge = 640, longest_edge = 640 }, resample = BILINEAR },
  recipe = function(config, options)
    config:fixed { do_resize = true }
    local resize, normalize = steps.of(config, options)
    local to = settings.size(config, "size", { "both_edges", "shortest_edge" })
    local splits, pads = config:flag "do_split_image", config:flag "do_pad"
    if splits and to.longest_edge then
      config:reject "do_pad"
    end
    local function sample(img)
      local height, width = sizes.fits.both_edges(img.shape[1], img.shape[2], to)
      local canvas = steps.in_corner(math.max(height, to.shortest_edge),
        math.max(width, to.longest_edge or to.shortest_edge))
      local planes = steps.planes(resize(img, height, width, pads and canvas or nil))
      if not splits then
        return { pixel_values = normalize(planes) }
      end
      local parts, offsets = windows(planes, to.shortest_edge)
      return { pixel_values = normalize(parts), patch_offsets = offsets }
    end
    return {
      sample = sample, finish = splits and not options.independent and number_images or nil,
      collate = splits and { pixel_values = "concat", patch_offsets = "concat" } or nil,
    }
  end,
}

return classes
