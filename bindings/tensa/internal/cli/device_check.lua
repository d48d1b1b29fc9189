--- `tensa devices --check`: runs the samples on a device and on the CPU, and then times copies.
local copy_timer = require "tensa.internal.copy_timer"
local samples = require "tensa.internal.cli.device_samples"
local tensa = require "tensa"
local terminal = require "tensa.internal.cli.terminal"

-- Far larger than a GPU's caches, and no larger than the buffer that every device must allow.
local COPIED_BYTES, COPIES = 120 << 20, 5

--- Where the elements agree: zeros must have the same sign, and all NaNs are alike.
---@param got tensa.Tensor
---@param expected tensa.Tensor
---@param tolerance? number relative to each element, or to the smallest normal float32
---@return tensa.Tensor
local function agreement(got, expected, tolerance)
  local same = got:eq(expected) | got:isnan() & expected:isnan()
  if tolerance then
    local allowed = expected:abs():maximum(2 ^ -126) * tolerance
    return same | (got - expected):abs():le(allowed) & expected:isfinite()
  end
  return same & (got:ne(0) | (1 / got:real()):eq(1 / expected:real()))
end

---@param sample tensa.cli.Sample
---@param id string
---@return string? fault
local function compare(sample, id)
  local expected, got = sample.run(samples.inputs "cpu"), sample.run(samples.inputs(id)):to "cpu"
  if got.size ~= expected.size then
    return ("%s, not %d"):format(terminal.count(got.size, "element"), expected.size)
  end
  local wrong = ~agreement(got, expected, sample.tolerance)
  if wrong:any() then
    local first, right = got[wrong][1], expected[wrong][1]
    return ("%d of %d elements differ; the first is %s, not %s"):format(
      wrong:sum(), got.size, first, right)
  end
end

---@param id string
local function print_copy_rates(id)
  local source <close> = tensa.ones({ COPIED_BYTES // 4 }, "float32", id)
  local target <close> = source:clone()
  local driver, ours = math.huge, math.huge
  for _ = 1, COPIES do
    driver = math.min(driver, copy_timer.by_driver(target, source))
    ours = math.min(ours, copy_timer.by_kernel(target, source))
  end
  local gigabytes = 2 * COPIED_BYTES / 1e9
  local line = "Copy rate, read plus written: the driver's %.1f GB/s, tensa's %.1f GB/s (%.0f%%)"
  terminal.print(line:format(gigabytes / driver, gigabytes / ours, 100 * driver / ours))
end

---@param device tensa.DeviceFacts
---@return integer status
return function(device)
  tensa.synchronize(device.id) -- one error, if it cannot be used at all
  terminal.print(terminal.plain(("Comparing %s (%s) with the CPU"):format(device.id, device.name)))
  local failed = 0
  for _, sample in ipairs(samples.list) do
    local _, fault = pcall(compare, sample, device.id)
    failed = failed + (fault and 1 or 0)
    local verdict = fault and ("FAILED  %s: %s"):format(sample.name, fault)
    terminal.print(terminal.plain(verdict or ("ok      " .. sample.name)))
    terminal.flush()
  end
  terminal.print(("%d passed, %d failed"):format(#samples.list - failed, failed))
  print_copy_rates(device.id)
  return failed == 0 and 0 or 1
end
