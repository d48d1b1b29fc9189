--- What torch.save writes: a pickle that describes the tensors, and the storages that they view.
--- Since PyTorch 1.6 these are members of a zip archive. Before, they followed one another.
local arguments = require "tensa.internal.files.arguments"
local content = require "tensa.internal.files.content"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local name_tensors = require "tensa.internal.files.torch_names"
local objects = require "tensa.internal.files.torch_objects"
local pickle = require "tensa.internal.files.pickle"
local strided = require "tensa.internal.strided"
local tensa = require "tensa"

local fail, show = errors.fail, errors.show

local torch = {}

local ZIP, OLD_FORMAT = "^PK\3\4", "^\x80[\2-\5].-\x8a\n\x6c\xfc\x9c\x46"
local FIRST_READ_BYTES = 1 << 16
local MOST_SPREAD = 8 -- stored elements that are read for each of a tensor's own

---@class tensa.torch.Container
---@field root any
---@field pickle_bytes integer
---@field read fun(key: string, spec: tensa.TensorSpec, offset: integer): tensa.Tensor
---@field close fun()
---@field window? { id: string, start: integer, elements: tensa.Tensor } the last that was read

--- The old format does not say where its pickles end, so the start is read in growing lengths.
---@param read fun(length: integer): string
---@param limit integer
---@return fun(length: integer): string
local function growing(read, limit)
  local text = ""
  return function(length)
    if length > #text then
      text = read(math.min(math.max(2 * #text, length, FIRST_READ_BYTES), limit))
    end
    if length > #text then
      fail(#text < limit and "truncated: the pickle ends early"
        or "the pickle has more than max_header_bytes (%d)", limit)
    end
    return text
  end
end

---@param archive table
---@param members string[]
---@param limit integer
---@return tensa.torch.Container
local function read_archive(archive, members, limit)
  local positions, folder = {}, nil
  for position, member in ipairs(members) do
    positions[member], folder = position, folder or member:match "^([^/]*/)data%.pkl$"
  end
  folder = folder or fail "not a PyTorch file: it is a zip archive without a data.pkl"
  local byte_order = positions[folder .. "byteorder"]
  if byte_order and archive:read_start(byte_order, #"big") == "big" then
    fail "it was saved on a big-endian machine; load it in PyTorch, and save it again"
  end
  -- Read whole, since only then is its checksum compared.
  local text = archive:read_start(positions[folder .. "data.pkl"], limit)
  local input, storages = objects.input(growing(function() return text end, limit))
  local root, members_by_key = pickle.load(input, 1), {}
  for key, storage in pairs(storages) do
    local member = positions[folder .. "data/" .. key] or fail("storage %s is missing", show(key))
    if archive:size(member) < storage.count * storage.element_bytes then
      fail("truncated: storage %s has only %d bytes", show(key), archive:size(member))
    end
    members_by_key[key] = member
  end
  return {
    root = root,
    pickle_bytes = #text,
    read = function(key, ...) return archive:read_elements(members_by_key[key], ...) end,
    close = function() archive:close() end,
  }
end

---@param file tensa.files.Input
---@param limit integer
---@return tensa.torch.Container
local function read_old_format(file, limit)
  local input, storages = objects.input(growing(function(length)
    return file:read_start(length)
  end, limit))
  local pickles, position = {}, 1
  for _, part in ipairs { "signature", "version", "machine", "root", "keys" } do
    pickles[part], position = pickle.load(input, position)
  end
  local offsets, offset = {}, position - 1
  for _, key in ipairs(pickle.expect(pickles.keys, "list").items) do
    local storage = storages[key] or pickle.damaged "it lists a storage that it does not use"
    local bytes = storage.count * storage.element_bytes
    if 8 + bytes > file:size() - offset then
      fail("truncated: storage %s needs %d bytes", show(key), bytes)
    elseif file:read_tensor({ dtype = "int64", shape = {} }, offset):item() ~= storage.count then
      fail("damaged: storage %s is not as long as the pickle says", show(key))
    end
    offsets[key], offset = offset + 8, offset + 8 + bytes
  end
  for key in pairs(storages) do
    if not offsets[key] then
      fail("storage %s is missing", show(key))
    end
  end
  return {
    root = pickles.root,
    pickle_bytes = position,
    read = function(key, spec, skipped) return file:read_tensor(spec, offsets[key] + skipped) end,
    close = function() file:close() end,
  }
end

---@param container tensa.torch.Container
local function drop_window(container)
  local _ <close> = container.window and container.window.elements
  container.window = nil
end

--- Each column of a matrix spans nearly all of it. So that it is not read once for every column,
--- a window of three spans is kept for the next tensor.
---@param container tensa.torch.Container
---@param tensor tensa.torch.Tensor
---@param id string of the storage, as this dtype
---@param count integer of its elements
---@return tensa.Tensor
local function gather(container, tensor, id, count)
  local window, first, span = container.window, tensor.first, tensor.span
  if not window or window.id ~= id or first < window.start
    or first + span > window.start + window.elements.size then
    drop_window(container)
    local start = math.max(first - span, 0)
    local spec = { dtype = tensor.dtype, shape = { math.min(3 * span, count - start) } }
    local elements = container.read(tensor.storage.key, spec, start * tensor.element_bytes)
    window = { id = id, start = start, elements = elements }
    container.window = window
  end
  local skipped = first - window.start
  local view <close> = strided.view(window.elements, skipped, tensor.shape, tensor.strides)
  return view:clone()
end

---@param tensor tensa.torch.Tensor
---@return boolean
local function is_mostly_gaps(tensor)
  local elements = 1.0
  for _, size in ipairs(tensor.shape) do
    elements = elements * size
  end
  return tensor.span > MOST_SPREAD * elements
end

---@param container tensa.torch.Container
---@param tensor tensa.torch.Tensor
---@param shared? table<string, tensa.Tensor>
---@return tensa.Tensor
local function read_view(container, tensor, shared)
  local storage, dtype, size = tensor.storage, tensor.dtype, tensor.element_bytes
  local id, count = dtype .. " " .. storage.key, storage.count * storage.element_bytes // size
  if tensor.span == 0 then
    return tensa.zeros(tensor.shape, dtype --[[@as tensa.Dtype]])
  elseif not shared and is_mostly_gaps(tensor) then
    return gather(container, tensor, id, count)
  elseif not shared then
    local spec = { dtype = dtype, shape = { tensor.span } }
    local part <close> = container.read(storage.key, spec, tensor.first * size)
    return strided.view(part, 0, tensor.shape, tensor.strides)
  end
  shared[id] = shared[id] or container.read(storage.key, { dtype = dtype, shape = { count } }, 0)
  return strided.view(shared[id], tensor.first, tensor.shape, tensor.strides)
end

local function read_tensor(container, tensor, shared)
  local view = read_view(container, tensor, shared)
  view = tensor.is_conjugated and view:conj() or view
  return tensor.is_negated and -view or view
end

---@param container tensa.torch.Container
---@param stem string
---@return tensa.files.Source
local function new_source(container, stem)
  local tensors, metadata = name_tensors(container.root, stem, container.pickle_bytes)
  return {
    names = arguments.sorted_keys(tensors),
    is_single = pickle.kind_of(container.root) == "tensor",
    metadata = metadata,
    entry = function(name)
      local spec = tensors[name] and { dtype = tensors[name].dtype, shape = tensors[name].shape }
      return spec and errors.about_tensor(name, arguments.spec_entry, spec)
    end,
    read = function(name, shared)
      return errors.about_tensor(name, read_tensor, container, tensors[name], shared)
    end,
    close = function()
      drop_window(container)
      container.close()
    end,
  }
end

---@param path string
---@param max_header_bytes integer
---@return tensa.files.Source
function torch.open(path, max_header_bytes)
  local stem = path:match "[^/]*$":gsub("%.%a+$", "")
  return content.open(path, "PyTorch", { ZIP, OLD_FORMAT }, function(file)
    if not file:read_start(4):find(ZIP) then
      return new_source(read_old_format(file, max_header_bytes), stem)
    end
    local archive, members = features.load "npz".open(file, max_header_bytes)
    file:close()
    return errors.closing_on_failure(archive, function()
      return new_source(read_archive(archive, members, max_header_bytes), stem)
    end)
  end)
end

return torch
