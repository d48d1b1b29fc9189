--- What the audio recipes share: their common settings, loading, padding and masks.
local arguments = require "tensa.internal.audio.arguments"
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local tensa = require "tensa"

---@class tensa.internal.SoundSettings
---@field rate integer
---@field padding_value number
---@field pads_left boolean
---@field has_mask boolean
---@field longest? integer the samples of a clip after this many are dropped

local sounds = {}

local HIGHEST_RATE = 1 << 24

---@param config tensa.internal.Config
---@return tensa.internal.SoundSettings
function sounds.settings(config)
  config:default { sampling_rate = 16000, padding_value = 0, padding_side = "right" }
  local side = config:get "padding_side"
  if side ~= "left" and side ~= "right" then
    config:fail("padding_side", '"left" or "right"')
  end
  return {
    rate = config:count("sampling_rate", HIGHEST_RATE),
    padding_value = config:number "padding_value",
    pads_left = side == "left",
    has_mask = config:flag "return_attention_mask",
  }
end

---@param clip tensa.Tensor
---@param length integer
---@param settings tensa.internal.SoundSettings
---@return tensa.Tensor
function sounds.pad(clip, length, settings)
  local margin = settings.pads_left and { length - #clip, 0 } or { 0, length - #clip }
  return clip:pad({ margin }, { value = settings.padding_value })
end

--- A row for each clip padded to `length`: 1 where one of `positions` falls on a real sample.
---@param clips tensa.Tensor[]
---@param length integer
---@param positions tensa.Tensor
---@param settings tensa.internal.SoundSettings
---@return tensa.Tensor
function sounds.mask(clips, length, positions, settings)
  local counts = {}
  for row, clip in ipairs(clips) do
    counts[row] = #clip
  end
  local depths = settings.pads_left and length + 1 - positions or positions
  return depths:le(tensa.tensor(counts, "int64", positions.device):expand_dims(2)):cast "int32"
end

---@param inputs tensa.internal.Input[]
---@param given any
---@param rate integer
local function check_rate(inputs, given, rate)
  if given == nil then
    for _, input in ipairs(inputs) do
      if type(input) ~= "string" then
        errors.fail("a tensor of samples needs its rate, as in processor(samples, %d)", rate)
      end
    end
  elseif checks.positive_integer(given, "the rate") ~= rate then
    errors.fail("the model takes audio at %d Hz, got %d; only files are resampled", rate, given)
  end
end

--- For each input, its samples or the cause of its failure.
---@param inputs tensa.internal.Input[]
---@param rate integer
---@param longest integer
---@return (tensa.Tensor|string)[]
local function load_each(inputs, rate, longest)
  local outcomes, paths, positions = {}, {}, {}
  for position, input in ipairs(inputs) do
    if type(input) ~= "string" then
      outcomes[position] = select(2, pcall(arguments.samples, input))
    elseif input:find "\0" then
      outcomes[position] = errors.show(input) .. ": the path contains a zero byte"
    else
      paths[#paths + 1], positions[#positions + 1] = input, position
    end
  end
  if #paths > 0 then
    for at, outcome in ipairs(features.load "audio_file".load_each(paths, rate, longest)) do
      outcomes[positions[at]] = outcome
    end
  end
  return outcomes
end

---@param inputs tensa.internal.Input[]
---@param settings tensa.internal.SoundSettings
---@param device tensa.Device
---@return tensa.Tensor[] clips of the inputs that did not fail
---@return tensa.internal.Failures
local function gather(inputs, settings, device)
  local longest = settings.longest or math.maxinteger
  local clips, failures = {}, {}
  for position, outcome in ipairs(load_each(inputs, settings.rate, longest)) do
    if type(outcome) == "string" then
      failures[position] = outcome
    else
      clips[#clips + 1] = outcome:slice { 1, longest }:to(device)
    end
  end
  return clips, failures
end

---@param settings tensa.internal.SoundSettings
---@param process fun(clips: tensa.Tensor[], device: tensa.Device): tensa.internal.Outputs
---@return tensa.internal.Pipeline
function sounds.pipeline(settings, process)
  ---@param inputs tensa.internal.Input[]
  ---@param request tensa.internal.Request
  local function run(inputs, request)
    check_rate(inputs, request.rate, settings.rate)
    local clips, failures = gather(inputs, settings, request.device)
    if next(failures) and not request.keeps_going then
      return {}, failures
    end
    return process(clips, request.device), failures
  end

  return { media = "audio", settings = settings, run = run }
end

return sounds
