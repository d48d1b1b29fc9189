--- Turns a processor's input into what its recipe takes. An input is a path, a tensor, or a sample
--- of a tar shard.
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"

---@class tensa.internal.Medium
---@field lines? tensa.jobs.Lines only for text, which is not a processor's
---@field noun string what its files are
---@field kinds table<string, true> those that `walk.medium` may call them
---@field options string[] those of a processor that only this medium has
---@field module string has `load` and `decode`
---@field read_options fun(processor: tensa.internal.Processor): table for those two
---@field from_tensor fun(tensor: tensa.Tensor, pipeline: tensa.preprocess.Pipeline): tensa.Tensor
---@field blank fun(size: integer): integer[], tensa.Dtype the shape of an input, for sizes 1 and 2

--- As for a file: grey is repeated, and alpha is dropped unless the recipe wants it.
---@param img tensa.Tensor
---@param pipeline tensa.preprocess.Pipeline
---@return tensa.Tensor
local function as_color(img, pipeline)
  local height, width, channels = table.unpack(img.shape)
  if img.dtype ~= "uint8" or img.ndim ~= 3 or img.size == 0 or channels == 2 or channels > 4 then
    errors.fail("an image must be uint8 {height, width, channels} with 1, 3 or 4 channels and not "
      .. "empty, got %s {%s}", img.dtype, table.concat(img.shape, ", "))
  elseif channels == 4 then
    return pipeline.mode == "rgba" and img or img:slice({}, {}, { 1, 3 })
  end
  img = img:broadcast_to(height, width, 3)
  return pipeline.mode == "rgba" and img:pad({ { 0, 0 }, { 0, 0 }, { 0, 1 } }, { value = 255 })
    or img
end

---@param frames tensa.Tensor
---@return tensa.Tensor
local function as_frames(frames)
  if frames.dtype ~= "uint8" or frames.ndim ~= 4 or frames.size == 0 or frames.shape[4] ~= 3 then
    errors.fail("a video must be uint8 {frames, height, width, 3} and not empty, got %s {%s}",
      frames.dtype, table.concat(frames.shape, ", "))
  end
  return frames
end

local media = {}

---@type table<string, tensa.internal.Medium>
media.known = {
  image = {
    noun = "images",
    kinds = { image = true },
    options = { "exif", "max_pixels", "backend" },
    module = "image",
    read_options = function(processor)
      local options = processor.options
      local mode = processor.pipeline.mode
      return { mode = mode, exif = options.exif, max_pixels = options.max_pixels }
    end,
    from_tensor = as_color,
    blank = function(size) return { 128 * size, 384 - 128 * size, 3 }, "uint8" end,
  },
  audio = {
    noun = "audio",
    kinds = { audio = true, video = true },
    options = { "long" },
    module = "audio",
    read_options = function(processor) return { rate = processor.pipeline.rate } end,
    from_tensor = arguments.samples,
    blank = function(size) return { 4000 * size }, "float32" end,
  },
  video = {
    noun = "video",
    kinds = { video = true },
    options = { "frames", "fps" },
    module = "video",
    read_options = function(processor)
      return { frames = processor.options.frames, fps = processor.options.fps }
    end,
    from_tensor = as_frames,
    blank = function(size) return { 2 * size, 112 * size, 336 - 112 * size, 3 }, "uint8" end,
  },
}

---@param sample table<string, string>
---@param medium tensa.internal.Medium
---@return string bytes
local function member_of(sample, medium)
  local walk, found = require "tensa.internal.data.walk", {}
  for extension, bytes in pairs(sample) do
    if extension ~= "key" and medium.kinds[walk.medium("." .. extension, bytes)] then
      found[#found + 1] = extension
    end
  end
  table.sort(found)
  if #found ~= 1 then
    errors.fail("the sample must have one file of %s, but has %s; a --script can choose",
      medium.noun, errors.show_some(found))
  end
  return sample[found[1]]
end

--- An error has only the cause, since the caller knows the input.
---@param processor tensa.internal.Processor
---@param input string|tensa.Tensor|table<string, string>
---@param resize? tensa.image.ResizeOptions for an image's file
---@return tensa.Tensor
function media.load(processor, input, resize)
  local medium = processor.medium
  if checks.is_tensor(input) then
    return medium.from_tensor(input --[[@as tensa.Tensor]], processor.pipeline)
  end
  local is_path, options = type(input) == "string", medium.read_options(processor)
  local reader = is_path and "load" or "decode"
  options.resize = resize
  local ok, result = pcall(require("tensa." .. medium.module)[reader],
    is_path and input or member_of(input --[[@as table]], medium), options)
  if not ok then
    local cause = errors.without(medium.module .. "." .. reader, result)
    error(is_path and errors.without(input --[[@as string]], cause) or cause, 0)
  end
  return result
end

return media
