-- What tensa holds that a sanitizer's leak check cannot see.
local rig = require "spec.robustness.rig"
local scratch = require "spec.robustness.scratch"
local tensa = require "tensa"

-- Collects garbage and empties the buffer caches first. A request that cannot be met does both.
return function(device)
  assert(not pcall(tensa.zeros, { 1 << 55 }, "uint8", device))
  if device ~= "cpu" then assert(not pcall(tensa.zeros, { 1 << 55 }, "uint8")) end
  return ("%d bytes on the CPU, %d on %s, %d OpenCL buffers, %d descriptors"):format(
    tensa.memory().live,
    tensa.memory(device).live,
    device,
    rig.device_buffers(),
    scratch.open_descriptors()
  )
end
