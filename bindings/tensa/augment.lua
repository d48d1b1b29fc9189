--- Declared and documented in meta/augment.lua.
local mixing = require "tensa.internal.augment.mixing"
local policies = require "tensa.internal.augment.policies"
local public = require "tensa.internal.errors".public
local regions = require "tensa.internal.augment.regions"

---@type tensa.augment
local augment = {}
augment.random_resized_crop = public("augment.random_resized_crop", regions.random_resized_crop)
augment.flip = public("augment.flip", regions.flip)
augment.erase = public("augment.erase", regions.erase)
augment.color_jitter = public("augment.color_jitter", policies.color_jitter)
augment.rand_augment = public("augment.rand_augment", policies.rand_augment)
augment.mixup = public("augment.mixup", mixing.mixup)
augment.cutmix = public("augment.cutmix", mixing.cutmix)

return augment
