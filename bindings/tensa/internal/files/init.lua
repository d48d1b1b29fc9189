--- tensa.load, save, open and create.
local arguments = require "tensa.internal.files.arguments"
local checks = require "tensa.internal.checks"
local columns = require "tensa.internal.files.columns"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local handle = require "tensa.internal.files.handle"
local new_reader = require "tensa.internal.files.reader"
local new_writer = require "tensa.internal.files.writer"

local files = {}

--- For each table that `load` returned, what `save` needs in order to lose nothing.
---@type table<table, {path: string, metadata: table<string, string>}>
local origins = setmetatable({}, { __mode = "k" })

local function define(name, action)
  files[name] = errors.public(name, function(path, ...)
    arguments.check_path(path)
    return errors.within(path, action, path, ...)
  end)
end

define("load", function(path, options)
  options = arguments.read_options(options, formats.find(path))
  local codec = formats.codec(formats.to_read(path))
  if codec.load then return codec.load(path, options) end
  local source = codec.open(path, options.max_header_bytes, options)
  local _ <close> = handle.closing(source)
  local tensors, shared = {}, {}
  for _, name in ipairs(source.names) do
    local tensor <close> = source.read(name, shared)
    tensors[name] = tensor:to(options.device or "cpu")
  end
  for _, storage in pairs(shared) do
    storage:free()
  end
  origins[tensors] = { path = path, metadata = source.metadata }
  return source.is_single and tensors[source.names[1]] or tensors
end)

define("open", function(path, options)
  options = arguments.read_options(options, formats.find(path))
  local source = formats.codec(formats.to_read(path)).open(path, options.max_header_bytes, options)
  return new_reader(path, source, options.device)
end)

define("save", function(path, value, options)
  local format = formats.to_write(path)
  options = arguments.write_options(options, format)
  if format.is_single and not checks.is_tensor(value) then
    errors.fail("a .npy file holds one tensor, got %s; .npz and .safetensors hold several",
      errors.show(value))
  end
  local entries = format.is_single and { arguments.tensor_entry(value) }
    or arguments.entries(value, "tensors", arguments.tensor_entry)
  local origin = origins[value] or {}
  options.origin, options.metadata = origin.path, options.metadata or origin.metadata
  if format.is_table then options.columns = options.columns or columns.order_of(value) end
  formats.write(format, path, entries, options, function(entry)
    local tensor = format.is_single and value or value[entry.name]
    return tensor:to(tensor.device)
  end)
end)

define("create", function(path, specs, options)
  local format = formats.to_write(path)
  options = arguments.write_options(options, format)
  local entries = arguments.entries(specs, "specs", arguments.spec_entry)
  return new_writer(path, formats.codec(format).create(path, entries, options), entries)
end)

return files
