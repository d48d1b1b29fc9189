---@meta
-- Augmentation

---@class tensa.augment.CropOptions
---@field scale? number[] the least and most of the image's area; `{0.08, 1}` by default
---@field ratio? number[] the least and most width over height; `{3 / 4, 4 / 3}` by default
---@field filter? tensa.image.Filter `"bilinear"` by default
---@field convention? tensa.image.Convention `"pillow"` by default

---@class tensa.augment.FlipOptions
---@field probability? number 0.5 by default
---@field vertical? boolean top to bottom, instead of left to right
---@field layout? tensa.image.Layout

--- Each is how far from no change `image.adjust` may go, either way.
---@class tensa.augment.JitterOptions
---@field brightness? number
---@field contrast? number
---@field saturation? number
---@field hue? number at most 0.5

---@class tensa.augment.EraseOptions
---@field probability? number 0.5 by default
---@field scale? number[] the least and most of the image's area; `{0.02, 0.33}` by default
---@field ratio? number[] the least and most height over width; `{0.3, 3.3}` by default
---@field value? tensa.image.Color|"random" 0 by default; `"random"` is normal noise
---@field layout? tensa.image.Layout

---@class tensa.augment.RandAugmentOptions
---@field count? integer of changes; 2 by default
---@field magnitude? number from 0 to 30; 9 by default
---@field filter? "nearest"|"bilinear"|"bicubic" `"nearest"` by default
---@field value? tensa.image.Color around a turned or moved image; 0 by default

---@class tensa.augment.MixOptions
---@field classes? integer how many there are; needed for a vector of labels
---@field alpha? number shares are drawn from Beta(alpha, alpha); 1 by default

---@class tensa.augment.CutMixOptions: tensa.augment.MixOptions
---@field layout? tensa.image.Layout

--- Random transforms for training, with torchvision's distributions. None changes its input.
---@class tensa.augment
local augment = {}

--- A random part of an image, resized.
--- ```lua
--- local img = tensa.full({ 48, 64, 3 }, 100, "uint8")
--- local part = augment.random_resized_crop(img, 24, 24, tensa.random(1))
--- print(table.concat(part.shape, " ")) --> 24 24 3
--- ```
---@param img tensa.Tensor
---@param height integer
---@param width integer
---@param random tensa.Generator
---@param options? tensa.augment.CropOptions
---@return tensa.Tensor
function augment.random_resized_crop(img, height, width, random, options) end

--- A view of an image, mirrored or not.
--- ```lua
--- local img = tensa.range(1, 3):reshape(1, 3, 1)
--- print(augment.flip(img, tensa.random(1), { probability = 1 }):get(1, 1, 1)) --> 3
--- ```
---@param img tensa.Tensor
---@param random tensa.Generator
---@param options? tensa.augment.FlipOptions
---@return tensa.Tensor
function augment.flip(img, random, options) end

--- `image.adjust` by random amounts, in a random order.
--- ```lua
--- local img = tensa.full({ 48, 64, 3 }, 100, "uint8")
--- local level = augment.color_jitter(img, tensa.random(1), { brightness = 0.2 }):max()
--- print(level >= 80 and level <= 120) --> true
--- ```
---@param img tensa.Tensor
---@param random tensa.Generator
---@param options? tensa.augment.JitterOptions without them, 0.4 for all but the hue
---@return tensa.Tensor
function augment.color_jitter(img, random, options) end

--- A copy of an image, perhaps with a random rectangle blanked out.
--- ```lua
--- local img = tensa.full({ 48, 64, 3 }, 100, "uint8")
--- print(augment.erase(img, tensa.random(1), { probability = 1 }):min()) --> 0
--- ```
---@param img tensa.Tensor
---@param random tensa.Generator
---@param options? tensa.augment.EraseOptions
---@return tensa.Tensor
function augment.erase(img, random, options) end

--- RandAugment: changes to a `uint8` image, drawn from fourteen kinds.
--- ```lua
--- local img = tensa.full({ 48, 64, 3 }, 100, "uint8")
--- print(augment.rand_augment(img, tensa.random(1), { magnitude = 12 }).dtype) --> uint8
--- ```
---@param img tensa.Tensor
---@param random tensa.Generator
---@param options? tensa.augment.RandAugmentOptions
---@return tensa.Tensor
function augment.rand_augment(img, random, options) end

--- MixUp: blends each image of a batch with the one before it, and their labels likewise.
--- ```lua
--- local images, labels = tensa.random(1):uniform { 2, 3, 8, 8 }, tensa.tensor { 0, 2 }
--- local _, targets = augment.mixup(images, labels, tensa.random(1), { classes = 3 })
--- print(table.concat(targets.shape, " ")) --> 2 3
--- ```
---@param images tensa.Tensor
---@param labels tensa.Tensor integers from 0, or probabilities `{count, classes}`
---@param random tensa.Generator
---@param options? tensa.augment.MixOptions
---@return tensa.Tensor images floats
---@return tensa.Tensor probabilities `{count, classes}`
function augment.mixup(images, labels, random, options) end

--- CutMix: gives each image a rectangle of the one before it, and blends the labels by area.
--- ```lua
--- local images, labels = tensa.random(1):uniform { 2, 3, 8, 8 }, tensa.tensor { 0, 2 }
--- local options = { classes = 3, layout = "chw" }
--- local _, targets = augment.cutmix(images, labels, tensa.random(1), options)
--- print(("%.2f"):format(targets[1]:sum())) --> 1.00
--- ```
---@param images tensa.Tensor
---@param labels tensa.Tensor integers from 0, or probabilities `{count, classes}`
---@param random tensa.Generator
---@param options? tensa.augment.CutMixOptions
---@return tensa.Tensor images
---@return tensa.Tensor probabilities `{count, classes}`
function augment.cutmix(images, labels, random, options) end
