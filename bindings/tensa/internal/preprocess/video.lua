--- The video processors of transformers that are built in. They have only the torchvision backend.
local cutting = require "tensa.internal.preprocess.image.cutting"
local errors = require "tensa.internal.errors"
local image = require "tensa.image"
local plain = require "tensa.internal.preprocess.image.plain"
local rules = require "tensa.internal.preprocess.image.packed_sizes"
local settings = require "tensa.internal.preprocess.image.settings"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local MOST_FRAMES = 1 << 20

local video = {}

--- Fills in what the classes share, and moves a config's own sampling into the options.
---@param config tensa.preprocess.Config
---@param options tensa.preprocess.RecipeOptions
---@param defaults table<string, any>
---@param frames_per_patch? fun(): integer
---@return tensa.preprocess.RecipeOptions of the steps for a frame
local function prepare(config, options, defaults, frames_per_patch)
  if options.backend and options.backend ~= "torchvision" then
    errors.fail "transformers has only the backend torchvision for video"
  end
  options.backend = nil
  config:default(defaults)
  config:default {
    do_resize = true, do_rescale = true, rescale_factor = 1 / 255, do_normalize = true,
  }
  config:ignore { "do_convert_rgb" }
  config:reject("data_format", "channels_first")
  if config:flag "do_sample_frames" and not (options.frames or options.fps) then
    config:reject "fps" -- transformers spreads those by the whole video's length
    local unit = frames_per_patch and frames_per_patch() or 1
    local count = config:get "num_frames" and config:count("num_frames", MOST_FRAMES)
    options.frames = count and math.max(sizes.round(count / unit), 1) * unit or nil
  end
  return { device = options.device, backend = "torchvision" }
end

---@type tensa.preprocess.Recipe
function video.videomae(config, options)
  local for_frames = prepare(config, options, {
    size = { shortest_edge = 224 }, default_to_square = false, resample = settings.BILINEAR,
    do_center_crop = true, crop_size = 224,
    image_mean = settings.HALF.mean, image_std = settings.HALF.std,
  })
  config:reject "do_pad"
  local of_frame = plain.recipe(config, for_frames, { models = "" })
  local function sample(frames)
    local planes = {}
    for at, frame in ipairs(frames) do
      frame = of_frame.resize and image.resize(frame, of_frame.resize) or frame
      planes[at] = of_frame.sample(frame).pixel_values
    end
    return { pixel_values = tensa.stack(planes, 1) }
  end
  return { media = "video", sample = sample }
end

--- A patch spans `temporal_patch_size` frames, for which the last frame is repeated if need be.
---@type tensa.preprocess.Recipe
function video.qwen2vl(config, options)
  local function frames_per_patch() return config:count("temporal_patch_size", MOST_FRAMES) end
  local for_frames = prepare(config, options, {
    size = { shortest_edge = 128 * 28 * 28, longest_edge = 768 * 28 * 28 },
    resample = settings.BICUBIC, patch_size = 14, temporal_patch_size = 2, merge_size = 2,
    image_mean = settings.CLIP.mean, image_std = settings.CLIP.std,
  }, frames_per_patch)
  config:reject "cap_pixels_per_frame"
  local resize, normalize = steps.of(config, for_frames)
  local side, merge = settings.side(config, "patch_size"), settings.side(config, "merge_size")
  local rule = config:flag "do_resize" and rules.qwen(config, side * merge)
  local depth = frames_per_patch()

  local function sample(frames)
    local groups, rows, columns = {}, 0, 0
    for first = 1, #frames, depth do
      local group = {}
      for at = 1, depth do
        local frame = frames[math.min(first + at - 1, #frames)]
        frame = rule and resize(frame, rule(frame.shape[1], frame.shape[2])) or frame
        group[at], rows, columns =
          cutting.patches(frame, { height = side, merge = merge, order = "cyx" })
      end
      groups[#groups + 1] = tensa.stack(group, 3)
    end
    return {
      pixel_values_videos = normalize(tensa.concat(groups, 1), 3):flatten(2, -1),
      video_grid_thw = tensa.tensor { #groups, rows, columns },
    }
  end
  return { media = "video", sample = sample, collate = { pixel_values_videos = "concat" } }
end

return video
