--- What tensa.create returns. Its methods are declared and documented in meta/files.lua.
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local handle = require "tensa.internal.files.handle"

local fail, show = errors.fail, errors.show

local Writer = {}
local writers = handle.define("writer", Writer)

local function describe(entry)
  return ("%s {%s}"):format(entry.dtype, table.concat(entry.shape, ", "))
end

local function put(state, entry, tensor)
  local given = describe(arguments.tensor_entry(tensor))
  if not state.waiting[entry.name] then
    fail("it has been put already")
  elseif given ~= describe(entry) then
    fail("it must be %s as in its spec, got %s", describe(entry), given)
  end
  state.file.put(entry, tensor)
  state.waiting[entry.name] = nil
end

Writer.put = writers.method("put", function(state, name, tensor)
  local entry = state.entries[name] or fail("there is no tensor %s in the specs, which have %s",
    show(name), errors.show_some(arguments.sorted_keys(state.entries)))
  errors.about_tensor(name, put, state, entry, tensor)
end)

Writer.commit = writers.method("commit", function(state)
  if next(state.waiting) then
    fail("not every tensor has been put; missing: %s",
      errors.show_some(arguments.sorted_keys(state.waiting)))
  end
  local file = state.file
  local _ <close> = handle.closing(file)
  state.file = nil
  file.commit()
end)

Writer.close = writers.close

---@param path string
---@param sink tensa.files.Sink
---@param entries tensa.files.Entry[]
---@return tensa.Writer
return function(path, sink, entries)
  local state = { path = path, file = sink, entries = {}, waiting = {} }
  for _, entry in ipairs(entries) do
    state.entries[entry.name], state.waiting[entry.name] = entry, true
  end
  return writers.new({}, state)
end
