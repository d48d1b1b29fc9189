local tensa = require "tensa"
local terminal = require "tensa.internal.cli.terminal"

---@param name tensa.Device
---@return string id
local function resolve(name)
  return tensa.zeros({ 0 }, "uint8", name).device
end

local function list()
  local devices, rows = tensa.devices(), {}
  local preferred = devices[2] and resolve "opencl"
  for position, device in ipairs(devices) do
    local notes = { device.id == preferred and 'chosen by "opencl"' or nil }
    if device.defect then
      notes = { "cannot be used: " .. device.defect }
    elseif device.lacks[1] then
      notes[#notes + 1] = "lacks " .. table.concat(device.lacks, ", ")
    end
    local remark = notes[1] and table.concat(notes, "; ")
    rows[position] = { device.id, device.kind, terminal.size(device.memory), device.name, remark }
  end
  terminal.print_table(rows)
end

local function run(options)
  if not options.check then
    return list()
  end
  local id = resolve(options.device or "opencl")
  for _, device in ipairs(tensa.devices()) do
    if device.id == id then
      return require "tensa.internal.cli.device_check"(device)
    end
  end
end

local function declare(parser)
  parser:flag("--check", "Compare a sample of every OpenCL kernel with the CPU, and time a copy.")
  parser:argument("device", 'The device to check; "opencl" by default.'):args "?"
end

local function find_misuse(options)
  if options.device and not options.check then
    return "a device is named only with --check"
  end
  return options.device == "cpu" and "--check compares an OpenCL device with the CPU" or nil
end

---@type tensa.cli.Command
return {
  summary = "List the devices that tensors can live on, or check one.",
  usage = "[--check [DEVICE]]",
  declare = declare,
  find_misuse = find_misuse,
  run = run,
}
