--- Classes that keep the middle of an image.
local errors = require "tensa.internal.errors"
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local BILINEAR, CLIP, IMAGENET = settings.BILINEAR, settings.CLIP, settings.IMAGENET
local NO_PAD, EDGE_OR_STRETCH = { "do_pad" }, { "shortest_edge", "stretch" }

--- Defaults for scaling to `size`, which is a short side or `{height, width}`, and then cropping.
---@param size integer|table
---@param crop integer
---@param others? table<string, any>
---@return table<string, any>
local function cropping(size, crop, others)
  local defaults = others or {}
  defaults.size = type(size) == "table" and size or { shortest_edge = size }
  defaults.do_center_crop, defaults.crop_size = true, crop
  return defaults
end

---@param plan tensa.internal.ImageSteps
local function as_frame(plan)
  plan.is_frame = true
end

---@type table<string, tensa.internal.ImageClass>
local classes = {
  Bit = {
    models = "bit dinov2 focalnet hiera pixio", statistics = CLIP, defaults = cropping(224, 224),
  },
  ChineseCLIP = { models = "chinese_clip", statistics = CLIP, defaults = cropping(224, 224) },
  DeiT = { models = "deit", defaults = cropping({ 256, 256 }, 224) },
  MobileNetV1 = { models = "mobilenet_v1", defaults = cropping(256, 224, { resample = BILINEAR }) },
  MobileNetV2 = {
    models = "mobilenet_v2", defaults = cropping(256, 224, { resample = BILINEAR }),
    ignores = { "do_reduce_labels" }, lacks = NO_PAD,
  },
  Flava = {
    models = "flava", statistics = CLIP, defaults = cropping({ 224, 224 }, 224),
    lacks = { "do_pad", "return_image_mask", "return_codebook_pixels" },
    note = "without the masks and codebook pixels of pretraining",
  },
  VideoLlava = {
    models = "video_llava", only = "pil", statistics = CLIP, defaults = cropping(224, 224),
    fits = EDGE_OR_STRETCH, lacks = { "do_pad", "default_to_square" },
    adjust = function(plan) plan.names = { pixels = "pixel_values_images" } end,
  },
  VideoMAE = {
    models = "videomae timesformer", defaults = cropping(224, 224, { resample = BILINEAR }),
    lacks = NO_PAD, adjust = as_frame,
  },
}

classes.CLIP = {
  models = "clip aimv2 aimv2_vision_model altclip florence2 git groupvit kosmos-2 metaclip_2 mlcd "
    .. "vipllava xclip",
  statistics = CLIP, defaults = cropping(224, 224),
  rewrite = function(config)
    -- transformers takes the class's own size here, whatever the config says.
    config:set("size", config:flag "use_square_size" and { 224, 224 } or config:get "size")
  end,
}

classes.ConvNext = {
  models = "convnext convnextv2 cvt regnet resnet", lacks = NO_PAD,
  fits = { "shortest_edge", "both_edges" },
  defaults = { size = { shortest_edge = 384 }, crop_pct = 224 / 256 },
  adjust = function(plan, config)
    local side, filter = (plan.resize or {}).shortest_edge, (plan.resize or {}).filter
    if side and side >= 384 then
      plan.resize = { fit = "stretch", height = side, width = side, filter = filter }
    elseif side then
      local edge = settings.before_crop(config, side)
      if plan.crop and (plan.crop.height ~= side or plan.crop.width ~= side) then
        config:fail("crop_size", "the same as size, since a second crop is not supported")
      end
      plan.resize = { fit = "shortest_edge", shortest_edge = edge, filter = filter }
      plan.crop = { height = side, width = side }
    end
  end,
}

classes.Levit = {
  models = "levit", statistics = IMAGENET, fits = EDGE_OR_STRETCH, defaults = cropping(224, 224),
  adjust = function(plan)
    local to = plan.resize or {}
    to.shortest_edge = to.shortest_edge and math.floor(256 / 224 * to.shortest_edge)
  end,
}

classes.PoolFormer = {
  models = "poolformer", statistics = IMAGENET, fits = EDGE_OR_STRETCH,
  defaults = cropping(224, 224, { crop_pct = 0.9 }), ignores = { "do_resize_and_center_crop" },
  adjust = function(plan, config)
    local to = plan.resize
    if not (to and config:get "crop_pct") then
      return
    elseif to.height == to.width then
      local edge = settings.before_crop(config, to.shortest_edge or to.height --[[@as integer]])
      plan.resize = { fit = "shortest_edge", shortest_edge = edge, filter = to.filter }
    else
      to.height = settings.before_crop(config, to.height)
      to.width = settings.before_crop(config, to.width)
    end
  end,
}

classes.MobileViT = {
  models = "mobilevit mobilevitv2", lacks = { "do_pad", "do_normalize" },
  ignores = { "do_reduce_labels", "do_flip_channels" },
  defaults = cropping(224, 256, { do_normalize = false, do_flip_channel_order = true }),
  adjust = function(plan, config) plan.bgr = config:flag "do_flip_channel_order" or nil end,
}

--- Chameleon rounds down, in float64.
local on_white = tensa.fuse(function(color, level)
  local alpha = level:cast "float64" / 255
  return ((1 - alpha) * 255 + alpha * color):cast "uint8"
end)

classes.Chameleon = {
  models = "chameleon", statistics = { mean = { 1, 1, 1 }, std = { 1, 1, 1 } },
  defaults = cropping(512, 512, { resample = settings.LANCZOS, rescale_factor = 0.0078 }),
  adjust = function(plan)
    plan.mode = "rgba"
    function plan.before(img)
      local color, alpha = table.unpack(img:split({ 3, 1 }, 3))
      return alpha:min() == 255 and color or on_white(color, alpha)
    end
  end,
}

--- Perceiver crops first, by the share that `size` is of `crop_size`.
classes.Perceiver = {
  models = "perceiver", statistics = IMAGENET, lacks = NO_PAD,
  defaults = cropping({ 224, 224 }, 256),
  adjust = function(plan, config, options)
    local whole, resize = plan.crop, steps.resizer(nil, options)
    local part = whole and settings.extent(config, "size")
    plan.crop = nil
    plan.before = whole and part and function(img)
      local height, width = table.unpack(img.shape)
      local crop = {
        height = math.floor(part.height / whole.height * math.min(height, width)),
        width = math.floor(part.width / whole.width * math.min(height, width)),
      }
      if math.min(crop.height, crop.width) < 1 then
        errors.fail("an image of %d x %d is too small to crop", height, width)
      end
      return resize(img, height, width, steps.centered(height, width, crop, options))
    end
  end,
}

classes.Vivit = {
  models = "vivit", only = "pil", fits = EDGE_OR_STRETCH, lacks = { "do_pad", "default_to_square" },
  defaults = cropping(256, 224, { resample = BILINEAR, rescale_factor = 1 / 127.5, offset = true }),
  adjust = function(plan, config)
    plan.is_frame, plan.offset = true, config:flag "offset" and plan.rescale and -1 or nil
  end,
}

classes.Tvp = {
  models = "tvp", fits = { "longest_edge", "stretch" },
  defaults = cropping({ longest_edge = 448 }, 448, {
    resample = BILINEAR, default_to_square = false, do_pad = true, pad_size = 448,
    constant_values = 0, do_flip_channel_order = true,
  }),
  adjust = function(plan, config)
    config:reject("pad_mode", "constant")
    local side = plan.resize and plan.resize.longest_edge
    if side then
      function plan.resize.rule(height, width)
        local long = math.max(height, width)
        return math.floor(side * (height / long)), math.floor(side * (width / long))
      end
    end
    if plan.pad then
      plan.pad = settings.extent(config, "pad_size")
      plan.pad.value = config:number "constant_values"
    end
    if config:flag "do_flip_channel_order" then
      plain.to_bgr(plan)
    end
    plan.is_frame = true
  end,
}

return classes
