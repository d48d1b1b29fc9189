--- What tensa.open returns. Its methods are declared and documented in meta/files.lua.
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local handle = require "tensa.internal.files.handle"

local Reader = {}
local readers = handle.define("reader", Reader)

local function check_name(state, name)
  if not state.has[name] then
    errors.fail("there is no tensor %s; the file has %s", errors.show(name),
      errors.show_some(arguments.sorted_keys(state.has)))
  end
end

Reader.keys = readers.method("keys", function(state)
  local names = state.file.names
  if state.file.is_ordered then return table.move(names, 1, #names, 1, {}) end
  return arguments.sorted_keys(state.has)
end)

Reader.info = readers.method("info", function(state, name)
  check_name(state, name)
  local entry = state.file.entry(name)
  local shape = table.move(entry.shape, 1, #entry.shape, 1, {})
  return { dtype = entry.dtype, shape = shape, unreadable = entry.unreadable }
end)

Reader.get = readers.method("get", function(state, name)
  check_name(state, name)
  local tensor <close> = state.file.read(name)
  return tensor:to(state.device or "cpu")
end)

Reader.close = readers.close

---@param path string
---@param source tensa.files.Source
---@param device? string
---@return tensa.Reader
return function(path, source, device)
  local state = { path = path, file = source, device = device, has = {} }
  for _, name in ipairs(source.names) do
    state.has[name] = true
  end
  return readers.new({ metadata = source.metadata }, state)
end
