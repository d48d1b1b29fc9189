--- Classes that stretch every image to one size.
local plain = require "tensa.internal.preprocess.image.plain"
local settings = require "tensa.internal.preprocess.image.settings"

local BILINEAR, CLIP, IMAGENET = settings.BILINEAR, settings.CLIP, settings.IMAGENET
local NO_PAD, NO_CROP_OR_PAD = { "do_pad" }, { "do_center_crop", "do_pad" }
local LABELS = { "do_reduce_labels" }
local NO_OCR = "needs `apply_ocr` to be false"

---@type table<string, tensa.internal.ImageClass>
local classes = {
  ViT = {
    models = "vit clipseg dinat ijepa mgp-str swiftformer swin swinv2 trocr vit_mae vit_msn",
    defaults = { size = { 224, 224 }, resample = BILINEAR },
  },
  Siglip = {
    models = "siglip colpali gemma3n paligemma",
    defaults = { size = { 224, 224 }, default_to_square = false },
  },
  Blip = {
    models = "blip blip-2 instructblip", statistics = CLIP, defaults = { size = { 384, 384 } },
    ignores = { "size_divisor" },
  },
  Pvt = { models = "pvt pvt_v2", statistics = IMAGENET, defaults = { size = { 224, 224 } } },
  PPChart2Table = {
    models = "pp_chart2table", statistics = CLIP, defaults = { size = { 1024, 1024 } },
  },
  Beit = {
    models = "beit data2vec-vision", ignores = LABELS, lacks = NO_PAD,
    defaults = { size = { 224, 224 }, crop_size = 224 },
  },
  Segformer = {
    models = "segformer upernet", statistics = IMAGENET, ignores = LABELS, lacks = NO_CROP_OR_PAD,
    defaults = { size = { 512, 512 }, resample = BILINEAR },
  },
  SegGpt = {
    models = "seggpt", statistics = IMAGENET, lacks = NO_CROP_OR_PAD,
    defaults = { size = { 448, 448 } },
  },
}

for name, models in pairs { Tipsv2 = "tipsv2", Tipsv2Dpt = "tipsv2_dpt" } do
  classes[name] = {
    models = models, only = "torchvision",
    defaults = { size = { 448, 448 }, resample = BILINEAR, do_normalize = false },
  }
end

classes.OwlViT = {
  models = "owlvit", statistics = CLIP, defaults = { size = { 768, 768 }, crop_size = 768 },
  rewrite = function(config)
    if config:get "rescale" ~= nil then
      config:set("do_rescale", config:get "rescale")
    end
  end,
}

classes.Idefics = {
  models = "idefics", statistics = CLIP, defaults = { size = { 224, 224 } },
  rewrite = function(config)
    local side = config:get "image_size" and settings.side(config, "image_size")
    config:set("size", side and { side, side } or config:get "size")
  end,
}

classes.DINOv3ViT = {
  models = "dinov3_vit", only = "torchvision", statistics = IMAGENET, lacks = NO_PAD,
  defaults = { size = { 224, 224 }, resample = BILINEAR },
  adjust = function(plan) plan.resizes_floats = true end,
}

classes.EfficientNet = {
  models = "efficientnet align", lacks = NO_PAD,
  defaults = { size = { 346, 346 }, crop_size = 289, include_top = true },
  adjust = function(plan, config)
    plan.offset = config:flag "rescale_offset" and plan.rescale and -1 or nil
    if config:flag "include_top" then
      local std = settings.statistics(config, "image_mean", "image_std").std
      local per_plane = { { { std[1] } }, { { std[2] } }, { { std[3] } } }
      function plan.after(planes) return planes:cast "float32" / per_plane end
    end
  end,
}

classes.LayoutLMv2 = {
  models = "layoutlmv2 layoutxlm", note = NO_OCR, adjust = plain.to_bgr,
  lacks = { "apply_ocr", "do_rescale", "do_normalize", "do_center_crop", "do_pad" },
  defaults = {
    size = { 224, 224 }, resample = BILINEAR, do_rescale = false, do_normalize = false,
    apply_ocr = true,
  },
}

classes.LayoutLMv3 = {
  models = "layoutlmv3 udop", note = NO_OCR, lacks = { "apply_ocr", "do_pad" },
  defaults = { size = { 224, 224 }, resample = BILINEAR, apply_ocr = true },
}

---@param plan tensa.internal.ImageSteps
local function with_original_sizes(plan)
  plan.names = { old_size = "original_sizes" }
end

classes.Sam2 = {
  models = "sam2 edgetam sam2_video", only = "torchvision", statistics = IMAGENET,
  defaults = { size = { 1024, 1024 }, resample = BILINEAR }, adjust = with_original_sizes,
}

classes.Sam3 = {
  models = "sam3 sam3_lite_text sam3_tracker sam3_tracker_video sam3_video", only = "torchvision",
  defaults = { size = { 1008, 1008 }, resample = BILINEAR }, adjust = with_original_sizes,
}

classes.Sapiens2 = {
  models = "sapiens2", only = "torchvision", statistics = IMAGENET, ignores = LABELS,
  defaults = { size = { 1024, 768 }, resample = BILINEAR, crop_size = 224 },
  adjust = function(plan, config)
    if plan.pad and plan.resize then
      config:reject "do_center_crop"
      plan.resize.fit, plan.crop = "inside", settings.extent(config, "size")
    end
    plan.pad = nil
  end,
}

return classes
