local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local handle = require "tensa.internal.files.handle"
local input = require "tensa.internal.cli.input"
local narrowing = require "tensa.internal.files.narrowing"
local paths = require "tensa.internal.paths"
local terminal = require "tensa.internal.cli.terminal"

local function declare(parser)
  input.declare(parser, "IN")
  parser:argument("OUT", "The file to write; its extension gives the format."):target "output"
  input.declare_dtype(parser)
  parser:flag("--compress", "Deflate a .npz file.")
  input.declare_count(parser, "--max-shard-bytes", "The most data in one shard of an index.")
end

-- A misspelt pattern would cast the very tensors that it was meant to protect.
local function check_pattern(pattern, entries)
  for _, entry in ipairs(entries) do
    if narrowing.matches(entry.name, pattern) then
      return
    end
  end
  errors.fail("no tensor's name has a match for --keep %s, which is a Lua pattern such as %s",
    errors.show(pattern), '"%.bias$"')
end

local function plan_entries(entries, options)
  for _, pattern in ipairs(options.keep) do
    check_pattern(pattern, entries)
  end
  local specs = {}
  for _, entry in ipairs(entries) do
    if entry.unreadable then
      errors.fail("tensor %s: %s", errors.show(entry.name), entry.unreadable)
    end
    local dtype = narrowing.dtype(entry.name, entry.dtype, options)
    specs[entry.name] = { dtype = dtype, shape = entry.shape }
  end
  return arguments.entries(specs, "specs", arguments.spec_entry)
end

local function check_output(path, source)
  for _, shard in ipairs(source.shard_paths or {}) do
    if paths.identity(shard) == paths.identity(path) then
      errors.fail "it is a shard of the input, which would be damaged; choose another name"
    end
  end
end

-- A plain cast happens in pieces as a tensor is written, so only the tensor as read is ever whole.
local function read(source, name, options)
  local tensor <close> = errors.within("reading " .. options.input, source.read, name)
  local dtype = narrowing.check(name, tensor, options)
  local clamps = options.saturate and dtype ~= tensor.dtype
  return clamps and tensor:cast(dtype, { saturate = true }) or tensor:to "cpu"
end

local function write(source, entries, options)
  local format = formats.to_write(options.output)
  check_output(options.output, source)
  local write_options = arguments.write_options({
    metadata = format.has_metadata and source.metadata or nil,
    compress = options.compress,
    max_shard_bytes = options.max_shard_bytes,
    columns = format.is_table and source.names or nil,
  }, format)
  write_options.origin, write_options.index = options.input, source.index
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
    return read(source, entry.name, options)
  end)
  return format
end

local function run(options)
  local source, entries = input.open(options)
  local _ <close> = handle.closing(source)
  entries = errors.within(options.input, plan_entries, entries, options)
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
