local arguments = require "tensa.internal.files.arguments"
local handle = require "tensa.internal.files.handle"
local input = require "tensa.internal.cli.input"
local terminal = require "tensa.internal.cli.terminal"

-- Aligning every row to a longer name would multiply it by the number of tensors.
local LONGEST_ALIGNED_NAME = 1024

local function print_rows(rows)
  for _, row in ipairs(rows) do
    if math.max(#row[1], #row[2], #row[3]) > LONGEST_ALIGNED_NAME then
      for _, alone in ipairs(rows) do
        terminal.print_table { alone }
      end
      return
    end
  end
  terminal.print_table(rows)
end

local function declare(parser)
  input.declare(parser, "FILE")
end

local function run(options)
  local source, entries = input.open(options)
  local _ <close> = handle.closing(source)
  local rows, elements, bytes = {}, 0, 0
  for position, entry in ipairs(entries) do
    local shape = "{" .. table.concat(entry.shape, ", ") .. "}"
    rows[position] = { entry.name, entry.dtype, shape }
    if entry.unreadable then
      table.insert(rows[position], "unreadable: " .. entry.unreadable)
    else
      elements, bytes = elements + entry.bytes // entry.element_bytes, bytes + entry.bytes
    end
  end
  print_rows(rows)
  terminal.print(("%s, %s, %s"):format(terminal.count(#rows, "tensor"),
    terminal.count(elements, "element"), terminal.size(bytes)))
  for _, key in ipairs(arguments.sorted_keys(source.metadata)) do
    terminal.print(terminal.plain(("metadata %s: %s"):format(key, source.metadata[key])))
  end
end

---@type tensa.cli.Command
return {
  summary = "List a file's tensors: names, dtypes and shapes.",
  usage = "FILE [OPTION...]",
  declare = declare,
  run = run,
}
