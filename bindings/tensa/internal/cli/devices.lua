local tensa = require "tensa"
local terminal = require "tensa.internal.cli.terminal"

local function run()
  local rows = {}
  for position, device in ipairs(tensa.devices()) do
    rows[position] = { device.id, device.name }
  end
  terminal.print_table(rows)
end

---@type tensa.cli.Command
return { summary = "List the devices that tensors can live on.", usage = "", run = run }
