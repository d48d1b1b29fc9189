-- A family of your own: Qwen2-VL, which keeps an image's proportions and cuts it into patches.
-- Usage: tensa preprocess --require qwen2_vl.lua --config Qwen2-VL-2B/ photos/ -o tensors/
local image, preprocess, tensa = require "tensa.image", require "tensa.preprocess", require "tensa"

--- Multiples of `unit` near the image's own sides, with an area from `least` to `most`.
---@param height integer
---@param width integer
---@param unit integer
---@param least integer
---@param most integer
---@return integer, integer
local function fit(height, width, unit, least, most)
  assert(math.max(height, width) / math.min(height, width) <= 200, "the image is too narrow")
  local units = (tensa.tensor({ height, width }, "float64") / unit):round():cast "int64"
  local area = units:prod() * unit * unit
  if area > most then
    local excess = math.sqrt(height * width / most)
    return math.max(math.floor(height / excess / unit), 1) * unit,
      math.max(math.floor(width / excess / unit), 1) * unit
  elseif area < least then
    local lack = math.sqrt(least / (height * width))
    return math.ceil(height * lack / unit) * unit, math.ceil(width * lack / unit) * unit
  end
  return units:get(1) * unit, units:get(2) * unit
end

preprocess.register("qwen2_vl", function(config, options)
  config:fixed { do_resize = true, do_rescale = true, do_normalize = true, do_convert_rgb = true,
    resample = 3, rescale_factor = 1 / 255 }
  local size = config:get "size" or { shortest_edge = 56 * 56, longest_edge = 28 * 28 * 1280 }
  local least = config:get "min_pixels" or size.shortest_edge
  local most = config:get "max_pixels" or size.longest_edge
  local patch, merge = config:count "patch_size", config:count "merge_size"
  local frames = config:count "temporal_patch_size"
  local mean = tensa.tensor(config:get "image_mean", "float32", options.device):reshape(3, 1, 1, 1)
  local std = tensa.tensor(config:get "image_std", "float32", options.device):reshape(3, 1, 1, 1)
  local normalize = tensa.fuse(function(x) return (x:cast "float32" / 255 - mean) / std end)

  local function sample(img)
    local height, width = fit(img.shape[1], img.shape[2], patch * merge, least, most)
    local rows, columns = height // patch, width // patch
    -- Patches come in blocks of merge x merge, and a still image is repeated for each frame.
    local blocks = image.resize(img, { height = height, width = width, filter = "bicubic" })
      :reshape(rows // merge, merge, patch, columns // merge, merge, patch, 3, 1)
      :permute(1, 4, 2, 5, 7, 8, 3, 6)
      :broadcast_to(rows // merge, columns // merge, merge, merge, 3, frames, patch, patch)
    local pixels = normalize(blocks):reshape(rows * columns, -1)
    return { pixel_values = pixels, image_grid_thw = tensa.tensor { 1, rows, columns } }
  end
  return { sample = sample, collate = { pixel_values = "concat" } }
end)
