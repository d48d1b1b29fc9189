--- The pipeline of every image recipe: decode, resize, crop, rescale, normalise, pad.
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local picture_batch = require "tensa.internal.picture_batch"
local tensa = require "tensa"

---@class tensa.internal.Resize
--- "stretch" goes to `height` and `width`. "inside" and "letterbox" fit within them, rounding down
--- and to nearest. "both_edges" is "shortest_edge", held back by `longest_edge`.
---@field fit "stretch"|"shortest_edge"|"both_edges"|"inside"|"letterbox"
---@field height? integer
---@field width? integer
---@field shortest_edge? integer
---@field longest_edge? integer
---@field filter? tensa.image.Filter
---@field convention? "pillow"|"opencv"

--- Any step may be left out.
---@class tensa.internal.PictureSteps
---@field resize? tensa.internal.Resize
---@field crop? { height: integer, width: integer, rounding?: "down"|"even", fill?: integer }
---@field bgr? boolean
---@field rescale? number a factor
---@field normalize? { mean: number[], std: number[] } for the channels in the result's order
---@field pad? { height?: integer, width?: integer, mask?: boolean } by default, to the largest
---@field channels_last? boolean

local MOST_PICTURES = 1 << 24 -- each takes a handle, however few bytes it shares with the others

local pictures = {
  IMAGENET = { mean = { 0.485, 0.456, 0.406 }, std = { 0.229, 0.224, 0.225 } },
  CLIP = {
    mean = { 0.48145466, 0.4578275, 0.40821073 },
    std = { 0.26862954, 0.26130258, 0.27577711 },
  },
}

--- What each of the 256 levels becomes in each channel, rounded wherever Python rounds it.
---@param steps tensa.internal.PictureSteps
---@return string bytes of float32 {3, 256}
local function values_of_levels(steps)
  local values = (tensa.range(0, 255, 1, "float64") * (steps.rescale or 1)):cast "float32"
  if steps.normalize then
    local mean = tensa.tensor(steps.normalize.mean, "float32"):reshape(3, 1)
    local std = tensa.tensor(steps.normalize.std, "float32"):reshape(3, 1)
    values = (values - mean) / std
  end
  return values:broadcast_to(3, 256):to_bytes()
end

--- A tensor of rank 4 stands for its pictures.
---@param inputs tensa.internal.Input[]
---@return tensa.internal.Input[] singles
---@return integer[] positions in `inputs`
local function split_batches(inputs)
  local singles, positions = {}, {}
  for position, input in ipairs(inputs) do
    if type(input) == "string" then
      features.load "image_file" -- raises, and says what to install, in a build without them
    elseif input.ndim == 4 and #input > MOST_PICTURES - #singles then
      errors.fail("a batch has at most %d images, but input %d adds %d", MOST_PICTURES, position,
        #input)
    end
    for _, single in ipairs(input.ndim == 4 and input --[[@as any]] or { input }) do
      singles[#singles + 1], positions[#positions + 1] = single, position
    end
  end
  return singles, positions
end

---@param shape integer[]
---@param sizes integer[][]
---@param device tensa.Device
---@return tensa.Tensor
local function mask_of(shape, sizes, device)
  local mask = tensa.zeros(shape, "int64", device)
  for row, size in ipairs(sizes) do
    mask[{ row, { 1, size[1] }, { 1, size[2] } }] = 1
  end
  return mask
end

---@param steps tensa.internal.PictureSteps
---@param batch tensa.Tensor
---@param sizes integer[][]
---@param device tensa.Device
---@return tensa.internal.Outputs
local function outputs_of(steps, batch, sizes, device)
  local has_levels = not steps.rescale and not steps.normalize
  local outputs = { pixel_values = (has_levels and batch:cast "uint8" or batch):to(device) }
  if steps.pad and steps.pad.mask then
    local shape = batch.shape
    table.remove(shape, steps.channels_last and 4 or 2)
    outputs.pixel_mask = mask_of(shape, sizes, device)
  end
  return outputs
end

---@param steps tensa.internal.PictureSteps
---@return tensa.internal.Pipeline
function pictures.pipeline(steps)
  local values = values_of_levels(steps)

  ---@param inputs tensa.internal.Input[]
  ---@param request tensa.internal.Request
  local function run(inputs, request)
    if request.rate ~= nil then
      errors.fail("images take no rate, got %s; put several inputs in a list",
        errors.show(request.rate))
    end
    local singles, positions = split_batches(inputs)
    local batch <close>, outcomes = picture_batch.run(singles, steps, values, request.keeps_going)
    local sizes, failures = {}, {}
    for at, outcome in ipairs(outcomes) do
      if type(outcome) == "string" then
        failures[positions[at]] = outcome
      else
        sizes[#sizes + 1] = outcome
      end
    end
    if next(failures) and not request.keeps_going then
      return {}, failures
    end
    return outputs_of(steps, batch, sizes, request.device), failures
  end

  return { media = "image", settings = steps, run = run }
end

return pictures
