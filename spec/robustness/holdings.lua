-- What tensa holds that a sanitizer's leak check cannot see.
local rig = require "spec.robustness.rig"
local scratch = require "spec.robustness.scratch"
local tensa = require "tensa"

-- Collects garbage and empties the buffer caches first.
return function(device)
  tensa.release_memory(device)
  tensa.release_memory()
  return ("%d bytes on the CPU, %d on %s, %d OpenCL buffers, %d descriptors"):format(
    tensa.memory().live,
    tensa.memory(device).live,
    device,
    rig.device_buffers(),
    scratch.open_descriptors()
  )
end
