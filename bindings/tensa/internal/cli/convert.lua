local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local handle = require "tensa.internal.files.handle"
local input = require "tensa.internal.cli.input"
local terminal = require "tensa.internal.cli.terminal"
local types = require "tensa.internal.types"

local function declare(parser)
  input.declare(parser, "IN")
  parser:argument("OUT", "The file to write; its extension gives the format."):target "output"
  input.declare_dtype(parser)
  parser:flag("--compress", "Deflate a .npz file.")
  input.declare_count(parser, "--max-shard-bytes", "The most data in one shard of an index.")
end

local function plan_entries(entries, dtype)
  local specs = {}
  for _, entry in ipairs(entries) do
    local is_cast = dtype and types.is_float(entry.dtype)
    specs[entry.name] = { dtype = is_cast and dtype or entry.dtype, shape = entry.shape }
  end
  return arguments.entries(specs, "specs", arguments.spec_entry)
end

-- The cast happens in pieces as a tensor is written, so only the tensor as read is ever whole.
local function write(source, entries, options)
  local format = formats.to_write(options.output)
  local write_options = arguments.write_options({
    metadata = format.has_metadata and source.metadata or nil,
    compress = options.compress,
    max_shard_bytes = options.max_shard_bytes,
    columns = format.is_table and source.names or nil,
  }, format)
  local progress <close> = terminal.progress()
  local seen, count, done, total = {}, 0, 0, 0
  for _, entry in ipairs(entries) do
    total = total + entry.bytes
  end
  formats.write(format, options.output, entries, write_options, function(entry)
    if not seen[entry] then -- strings are read twice, first for their width
      seen[entry], count = true, count + 1
      progress.show(("tensor %d of %d, %s of %s"):format(count, #entries, terminal.size(done),
        terminal.size(total)))
      done = done + entry.bytes
    end
    return errors.within("reading " .. options.input, source.read, entry.name)
  end)
  return format
end

local function run(options)
  local source, entries = input.open(options)
  local _ <close> = handle.closing(source)
  entries = errors.within(options.input, plan_entries, entries, options.dtype)
  local format = errors.within(options.output, write, source, entries, options)
  if next(source.metadata) and not format.has_metadata then
    terminal.report(("warning: %s files hold no metadata, so this was left out: %s"):format(
      format.extension, errors.show_some(arguments.sorted_keys(source.metadata))))
  end
end

---@type tensa.cli.Command
return {
  summary = "Convert between tensor files, one tensor at a time.",
  usage = "IN OUT [OPTION...]",
  declare = declare,
  run = run,
}
