--- MixUp and CutMix: each image of a batch is mixed with the one before it, and so is its label.
local arguments = require "tensa.internal.image.arguments"
local checks = require "tensa.internal.checks"
local draws = require "tensa.internal.augment.draws"
local errors = require "tensa.internal.errors"
local tensa = require "tensa"

local mixing = {}

local weigh = tensa.fuse(function(own, other, share) return own * share + other * (1 - share) end)

---@param batch tensa.Tensor
---@return tensa.Tensor
local function predecessors(batch)
  return tensa.concat({ batch[{ { -1, -1 } }], batch[{ { 1, #batch - 1 } }] }, 1)
end

---@param batch tensa.Tensor
---@param share number of each row's own values
---@return tensa.Tensor
local function mix(batch, share)
  batch = batch.dtype:find "float" and batch or batch:cast "float32"
  return weigh(batch, predecessors(batch), share)
end

---@param value any
---@return tensa.Tensor
local function check_batch(value)
  local images = arguments.tensor(value, "the images")
  if images.ndim ~= 4 or images.size == 0 then
    errors.fail("the images must be a batch with four axes and not empty, got %s",
      arguments.show_shape(images))
  end
  return images
end

---@param value any
---@param count integer
---@param classes any
---@return tensa.Tensor `{count, classes}`
local function probabilities(value, count, classes)
  local labels = arguments.tensor(value, "the labels")
  if labels.ndim < 1 or labels.ndim > 2 or #labels ~= count then
    errors.fail("the labels must have shape {%d} or {%d, classes}, got %s", count, count,
      arguments.show_shape(labels))
  elseif labels.ndim == 2 then
    return labels
  end
  classes = checks.positive_integer(classes, "classes, which a vector of labels needs,")
  if not labels.dtype:find "int" or labels:min() < 0 or labels:max() >= classes then
    errors.fail("the labels must be integers from 0 to %d", classes - 1)
  end
  return labels:reshape(-1, 1):eq(tensa.range(0, classes - 1, 1, "int64", labels.device))
end

---@param random any
---@param alpha any
---@return number
local function draw_share(random, alpha)
  return draws.beta(draws.generator(random), arguments.number(alpha, "alpha", 1e-6, 1e6))
end

---@param value any
---@param labels any
---@param random any
---@param given any
---@return tensa.Tensor images
---@return tensa.Tensor labels
function mixing.mixup(value, labels, random, given)
  local options = checks.options(given, { "alpha", "classes" }, { alpha = 1 })
  local images = check_batch(value)
  labels = probabilities(labels, #images, options.classes)
  local share = draw_share(random, options.alpha)
  return mix(images, share), mix(labels, share)
end

---@param value any
---@param labels any
---@param random any
---@param given any
---@return tensa.Tensor images
---@return tensa.Tensor labels
function mixing.cutmix(value, labels, random, given)
  local options = checks.options(given, { "alpha", "classes", "layout" }, { alpha = 1 })
  local result = check_batch(value):clone()
  local images, height, width = arguments.images(result, options.layout)
  labels = probabilities(labels, #images, options.classes)
  local reach = math.sqrt(1 - draw_share(random, options.alpha)) / 2
  local function span(length)
    local center, half = draws.integer(random, 0, length - 1), math.floor(reach * length)
    return { math.max(center - half, 0) + 1, math.min(center + half, length) }
  end
  local patch = images[{ {}, span(height), span(width) }]
  patch:assign(predecessors(patch))
  return result, mix(labels, 1 - patch.size / images.size)
end

return mixing
