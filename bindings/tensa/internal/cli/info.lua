local arguments = require "tensa.internal.files.arguments"
local handle = require "tensa.internal.files.handle"
local input = require "tensa.internal.cli.input"
local terminal = require "tensa.internal.cli.terminal"

local function declare(parser)
  input.declare(parser, "FILE")
end

local function run(options)
  local source, entries = input.open(options)
  local _ <close> = handle.closing(source)
  local rows, elements, bytes = {}, 0, 0
  for position, entry in ipairs(entries) do
    rows[position] = { entry.name, entry.dtype, "{" .. table.concat(entry.shape, ", ") .. "}" }
    elements, bytes = elements + entry.bytes // entry.element_bytes, bytes + entry.bytes
  end
  terminal.print_table(rows)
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
