---@meta
-- Devices and memory

---@class tensa.DeviceFacts
---@field id string
---@field name string
---@field kind "CPU"|"integrated GPU"|"discrete GPU"|"accelerator"
---@field memory integer in bytes
---@field lacks string[] any of `"float64"`, `"subnormals"` and `"exact division"`
---@field defect? string why it cannot be used

---@class tensa.Methods
local methods = {}

--- The tensor on a device. It shares storage if it is there already.
--- ```lua
--- local device = tensa.devices()[1].id -- or "opencl"
--- print(tensa.ones { 3 }:to(device).device) --> cpu
--- ```
---@param t tensa.Tensor
---@param device tensa.Device
---@return tensa.Tensor
function methods.to(t, device) end

--- Drops this handle's hold on the memory, as `local t <close>` does at the end of a block. Other
--- views stay valid.
--- ```lua
--- local x = tensa.range(1, 3)
--- local backwards = x:reverse()
--- x:free()
--- print(x)            --> freed tensor
--- print(backwards[1]) --> 3
--- ```
---@param t tensa.Tensor
function methods.free(t) end

---@class tensa
local tensa = {}

--- Lists the CPU, then each OpenCL device.
--- ```lua
--- print(tensa.devices()[1].id) --> cpu
--- ```
---@return tensa.DeviceFacts[]
function tensa.devices() end

--- Bytes of tensor memory on a device, the CPU by default.
--- ```lua
--- local held <close> = tensa.ones { 1000, 1000 }
--- print(tensa.memory().live >= 4 * held.size) --> true
--- ```
---@param device? tensa.Device
---@return { live: integer, peak: integer, cached: integer }
function tensa.memory(device) end

--- Collects garbage, and gives the memory that no tensor uses back to the system at once. The
--- device is the CPU by default.
--- ```lua
--- tensa.ones({ 1000, 1000 }):free()
--- tensa.release_memory()
--- print(tensa.memory().cached) --> 0
--- ```
---@param device? tensa.Device
function tensa.release_memory(device) end

--- Sets the number of CPU threads, if given, and returns it.
--- ```lua
--- local before = tensa.threads()
--- print(tensa.threads(1)) --> 1
--- tensa.threads(before)
--- ```
---@param count? integer
---@return integer
function tensa.threads(count) end

--- Waits until a device, or every device, has done its work. Reading a result waits by itself, so
--- this is for timing.
--- ```lua
--- local x = tensa.ones { 1000 } * 2
--- tensa.synchronize(x.device)
--- print(x[1]) --> 2.0
--- ```
---@param device? tensa.Device
function tensa.synchronize(device) end
