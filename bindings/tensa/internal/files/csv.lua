--- CSV and TSV files, which hold columns: vectors of one length.
local columns = require "tensa.internal.files.columns"
local content = require "tensa.internal.files.content"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local native = require "tensa.internal.csv"

local fail, show = errors.fail, errors.show

local csv = {}

---@param path string
---@return boolean
local function is_tsv(path) return path:lower():find "%.tsv$" ~= nil end

---@param tensors table<any, tensa.Tensor>
local function free_all(tensors)
  for _, tensor in next, tensors do
    tensor:free()
  end
end

---@param path string
---@param options tensa.ReadOptions
---@return table<string, tensa.Tensor>
---@return string[] names
local function read(path, options)
  local file <close> = disk.open(path)
  if content.is_binary_or_markup(file) then
    fail("not a table of text: it is %s", content.describe(file))
  end
  options.delimiter = options.delimiter or is_tsv(path) and "\t" or nil
  local names, tensors = native.read(file, options)
  local by_name = {}
  for position, name in ipairs(names) do
    if by_name[name] then
      fail("two columns are named %s; with header = false they are numbered instead", show(name))
    end
    by_name[name] = tensors[position]
  end
  for _, name in ipairs(options.strings or {}) do
    if not by_name[name] then
      fail("there is no column %s; the file has %s", show(name), errors.show_some(names))
    end
  end
  return by_name, names
end

--- Spares the copies that a source makes.
---@param path string
---@param options tensa.ReadOptions
---@return table<string, tensa.Tensor>
function csv.load(path, options)
  local by_name, names = read(path, options)
  for _, name in ipairs(options.device and names or {}) do
    local tensor <close> = by_name[name]
    by_name[name] = errors.about_tensor(name, tensor.to, tensor, options.device)
  end
  return columns.in_order(by_name, names)
end

--- A column's dtype is known only from all of its cells, so this reads the whole file.
---@param path string
---@param options tensa.ReadOptions
---@return tensa.files.Source
function csv.open(path, _, options)
  local by_name, names = read(path, options)
  return {
    names = names,
    is_ordered = true,
    metadata = {},
    entry = function(name) return disk.tensor_entry(by_name[name]) end,
    read = function(name) return by_name[name]:clone() end,
    close = function() free_all(by_name) end,
  }
end

---@param entry tensa.files.Entry
---@param first tensa.files.Entry
local function check_column(entry, first)
  if entry.name == "" then
    fail "a column needs a name"
  elseif #entry.shape ~= 1 then
    fail("a column must be a vector, got shape {%s}", table.concat(entry.shape, ", "))
  elseif entry.shape[1] ~= first.shape[1] then
    fail("it has %d rows, but %s has %d", entry.shape[1], show(first.name), first.shape[1])
  elseif entry.dtype:find "complex" then
    fail("a column cannot hold %s; save its real() and imag()", entry.dtype)
  end
end

--- The names of the columns to write, in order.
---@param entries tensa.files.Entry[]
---@param wanted? string[]
---@return string[]
local function choose_names(entries, wanted)
  local all, unused = {}, {}
  for position, entry in ipairs(entries) do
    all[position], unused[entry.name] = entry.name, entry
  end
  local names = wanted or all
  local first = unused[names[1] or fail "a table needs at least one column"]
  for _, name in ipairs(names) do
    if not unused[name] then
      fail("columns has %s twice, or it is not one of %s", show(name), errors.show_some(all))
    end
    errors.about_tensor(name, check_column, unused[name], first)
    unused[name] = nil
  end
  return names
end

--- A row has a cell of every column, so the columns wait in memory until the commit.
---@param path string
---@param entries tensa.files.Entry[]
---@param options tensa.WriteOptions
---@return tensa.files.Sink
function csv.create(path, entries, options)
  local names = choose_names(entries, options.columns)
  local file, waiting, sink = disk.replace(path), {}, {}
  function sink.put(entry, tensor)
    local here <close> = tensor:to "cpu"
    waiting[entry.name] = here:cast(entry.dtype)
  end
  function sink.commit()
    local ordered = {}
    for position, name in ipairs(names) do
      ordered[position] = waiting[name]
    end
    native.write(file, names, ordered, is_tsv(path) and "\t" or ",", options.guard ~= false)
    file:commit()
  end
  function sink.close()
    free_all(waiting)
    file:close()
  end
  return sink
end

return csv
