--- Classes whose result has about the image's proportions, in multiples of the model's stride.
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local tensa = require "tensa"

local BILINEAR, CLIP = settings.BILINEAR, settings.CLIP
local NO_CROP = { "do_center_crop" }

---@type table<string, tensa.internal.ImageClass>
local classes = {}

--- DPT pads with zeros on all sides, after it normalises.
---@param plan tensa.internal.ImageSteps
---@param config tensa.preprocess.Config
local function as_dpt(plan, config)
  if plan.resize then
    plan.resize.rule = sizes.least_change(config, settings.extent(config, "size"))
  end
  local unit = plan.pad and config:get "size_divisor" and settings.side(config, "size_divisor")
  plan.pad = nil
  plan.after = unit and function(planes)
    local rows, columns = -planes.shape[2] % unit, -planes.shape[3] % unit
    return planes:pad {
      { 0, 0 }, { rows // 2, rows - rows // 2 }, { columns // 2, columns - columns // 2 },
    }
  end or nil
end

local DPT_DEFAULTS = {
  size = { 384, 384 }, ensure_multiple_of = 1, keep_aspect_ratio = false, size_divisor = false,
}

classes.DPT = {
  models = "dpt depth_anything", defaults = DPT_DEFAULTS, ignores = { "do_reduce_labels" },
  lacks = NO_CROP, adjust = as_dpt,
}
classes.PromptDepthAnything = {
  models = "prompt_depth_anything", defaults = DPT_DEFAULTS, lacks = NO_CROP, adjust = as_dpt,
}
classes.CHMv2 = {
  models = "chmv2", only = "torchvision", ignores = { "do_reduce_labels" }, adjust = as_dpt,
  statistics = { mean = { 0.42, 0.411, 0.296 }, std = { 0.213, 0.156, 0.143 } },
  defaults = {
    size = { 384, 384 }, do_resize = false, do_pad = true, ensure_multiple_of = 16,
    keep_aspect_ratio = true, size_divisor = 16,
  },
}

--- For a class whose rule has no use for `size`.
---@param config tensa.preprocess.Config
local function without_size(config)
  config:set("size", { 1, 1 })
end

classes.GLPN = {
  models = "glpn", lacks = { "do_center_crop", "do_pad" }, rewrite = without_size,
  defaults = { resample = BILINEAR, do_normalize = false, size_divisor = 32 },
  adjust = function(plan, config)
    local unit = plan.resize and settings.side(config, "size_divisor")
    if unit then
      function plan.resize.rule(...) return sizes.snap(math.floor, unit, ...) end
    end
  end,
}

classes.TextNet = {
  models = "textnet", statistics = settings.IMAGENET, fits = { "shortest_edge" },
  lacks = { "do_pad" },
  defaults = {
    size = { shortest_edge = 640 }, resample = BILINEAR, crop_size = 224, size_divisor = 32,
  },
  adjust = function(plan, config)
    if plan.resize then
      plan.resize.multiple = settings.side(config, "size_divisor")
    end
  end,
}

--- Mirrors an axis, with its last line repeated, up to the next multiple.
---@param planes tensa.Tensor
---@param axis integer
---@param unit integer
---@return tensa.Tensor
local function mirror(planes, axis, unit)
  local length = planes.shape[axis]
  local turn = tensa.range(0, (length // unit + 1) * unit - 1, 1, "int64", planes.device)
    % (2 * length)
  return planes:take(turn:minimum(2 * length - 1 - turn) + 1, axis)
end

classes.Swin2SR = {
  models = "swin2sr", lacks = { "do_resize", "do_normalize", "do_center_crop" },
  defaults = { do_resize = false, do_normalize = false, do_pad = true, size_divisor = 8 },
  rewrite = function(config)
    config:default { size_divisor = config:get "pad_size" or nil }
    config:set("pad_size", false)
  end,
  adjust = function(plan, config)
    local unit = plan.pad and settings.side(config, "size_divisor")
    plan.pad = nil
    plan.after = unit and function(planes) return mirror(mirror(planes, 2, unit), 3, unit) end
  end,
}

---@param plan tensa.internal.ImageSteps
---@param config tensa.preprocess.Config
local function as_vilt(plan, config)
  plan.pad = plan.pad and { mask = true }
  if not plan.resize then
    return
  end
  local short = plan.resize.shortest_edge --[[@as integer]]
  local unit = settings.side(config, "size_divisor")
  local longest = math.floor(1333 / 800 * short)
  function plan.resize.rule(height, width)
    local long = short / math.min(height, width) * math.max(height, width)
    local rows, columns = height < width and short or long, height < width and long or short
    local scale = math.min(longest / math.max(rows, columns), 1)
    return sizes.snap(math.floor, unit, sizes.scale(sizes.round_half_up, scale, rows, columns))
  end
end

classes.Vilt = {
  models = "vilt", fits = { "shortest_edge" }, lacks = NO_CROP, adjust = as_vilt,
  defaults = { size = { shortest_edge = 384 }, size_divisor = 32, do_pad = true },
}

classes.BridgeTower = {
  models = "bridgetower", statistics = CLIP, fits = { "shortest_edge" }, adjust = as_vilt,
  defaults = { size = { shortest_edge = 288 }, size_divisor = 32, do_pad = true },
  rewrite = function(config)
    config:default { do_center_crop = true, crop_size = { shortest_edge = 288 } }
    if config:flag "do_center_crop" then
      config:set("crop_size", settings.size(config, "crop_size", { "shortest_edge" }).shortest_edge)
    end
  end,
}

classes.Pixtral = {
  models = "pixtral lighton_ocr mistral3", statistics = CLIP, lacks = NO_CROP,
  fits = { "longest_edge", "stretch" },
  defaults = { size = { longest_edge = 1024 }, patch_size = 16 },
  adjust = function(plan, config)
    plan.pad, plan.names = {}, { new_size = "image_sizes" }
    local to, patch = plan.resize, settings.extent(config, "patch_size")
    if to then
      function to.rule(height, width)
        local excess = math.max(height / (to.height or to.longest_edge),
          width / (to.width or to.longest_edge), 1)
        return math.ceil(math.floor(height / excess) / patch.height) * patch.height,
          math.ceil(math.floor(width / excess) / patch.width) * patch.width
      end
    end
  end,
}

classes.Emu3 = {
  models = "emu3", only = "pil", statistics = CLIP, lacks = NO_CROP, rewrite = without_size,
  defaults = { min_pixels = 512 * 512, max_pixels = 1024 * 1024, spatial_factor = 8 },
  adjust = function(plan, config)
    plan.pad, plan.names = {}, { new_size = "image_sizes" }
    local unit = settings.side(config, "spatial_factor")
    local budget = { least = config:count "min_pixels", most = config:count "max_pixels" }
    if plan.resize then
      function plan.resize.rule(height, width) return sizes.smart(unit, budget, height, width) end
    end
  end,
}

classes.PI0 = {
  models = "pi0", only = "torchvision",
  defaults = {
    size = { max_height = 224, max_width = 224 }, default_to_square = false, do_pad = true,
    pad_size = 224,
  },
}

return classes
