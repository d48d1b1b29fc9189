--- tensa.help: finds the declaration that a name or a value stands for.
local annotations = require "tensa.internal.help.annotations"
local errors = require "tensa.internal.errors"
local foreign_names = require "tensa.internal.foreign_names"
local tensa = require "tensa"
local text = require "tensa.internal.help.text"

local MOST_SUGGESTIONS = 6

local lookup = {}

--- Something of each class that has functions. Readers and writers are made without a file.
---@return table<string, any>
local function specimens()
  local no_file = { names = {} } ---@type any
  local has_models, models = pcall(require, "tensa.internal.onnx")
  local has_tokenizers, tokenizers = pcall(require, "tensa.internal.tokenizer")
  return {
    tensa = tensa,
    ["tensa.Methods"] = tensa,
    ["tensa.TensorFlow"] = tensa.tf,
    ["tensa.json"] = tensa.json,
    ["tensa.linalg"] = tensa.linalg,
    ["tensa.fft"] = tensa.fft,
    ["tensa.image"] = require "tensa.image",
    ["tensa.audio"] = require "tensa.audio",
    ["tensa.text"] = require "tensa.text",
    ["tensa.Tokenizer"] = has_tokenizers and tokenizers.methods or {},
    ["tensa.onnx"] = require "tensa.onnx",
    ["tensa.Model"] = has_models and models or {},
    ["tensa.preprocess"] = require "tensa.preprocess",
    ["tensa.video"] = require "tensa.video",
    ["tensa.augment"] = require "tensa.augment",
    ["tensa.data"] = require "tensa.data",
    ["tensa.data.Loader"] = require "tensa.data".loader({}, print, { workers = 0 }),
    ["tensa.Generator"] = tensa.random(0),
    ["tensa.Reader"] = require "tensa.internal.files.reader" ("", no_file),
    ["tensa.Writer"] = require "tensa.internal.files.writer" ("", no_file, {}),
  }
end

--- One spelling for `t:sum()`, `Tensor.sum`, `tensa.sum` and `sum`.
---@param name string
---@return string
local function plain(name)
  name = name:gsub("%(.*", ""):gsub("%s", ""):gsub(":", "."):gsub("^tensa%.", "")
  name = name:gsub("^np%.", ""):gsub("^numpy%.", ""):gsub("^torch%.", "")
  return (name:gsub("^[Tt]ensor%.", ""):gsub("^%a%.", ""))
end

--- The entries whose names end in this one, with the closest first. Case only breaks ties.
---@param name string
---@return tensa.help.Entry[]
local function matches(name)
  local exact, others = {}, {}
  for _, entry in ipairs(annotations.entries) do
    local own = plain(entry.name)
    if own == name then
      exact[#exact + 1] = entry
    elseif ("." .. own):sub(-#name - 1):lower() == "." .. name:lower() then
      others[#others + 1] = entry
    end
  end
  return table.move(others, 1, #others, #exact + 1, exact)
end

--- Swapping two neighbours is one edit, since it is the most common slip.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local rows = {}
  for i = 0, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = i == 0 and j or math.min(rows[i - 1][j] + 1, row[j - 1] + 1,
        rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

--- Functions spelled nearly so, then those that share a part of it, then those that mention it.
---@param name string
---@return string[]
local function suggestions(name)
  local word = name:match "[^.]*$":lower()
  local tests = {
    function(entry)
      local allowed = #word // 4
      return math.abs(#word - #entry.key) <= allowed and edit_distance(word, entry.key) <= allowed
    end,
    function(entry) return #entry.key > 3 and word:find(entry.key, 1, true) end,
    function(entry) return #word > 2 and entry.key:find(word, 1, true) end,
    function(entry) return #word > 2 and entry.text:lower():find(word, 1, true) end,
  }
  local names, seen = {}, {}
  for _, is_near in ipairs(tests) do
    for _, entry in ipairs(annotations.entries) do
      if entry.key and not seen[entry] and #names < MOST_SUGGESTIONS and is_near(entry) then
        names[#names + 1], seen[entry] = entry.name, true
      end
    end
  end
  return names
end

--- What a name means if no declaration has it: a page, a tensor's field, or a dtype or filter.
---@param name string
---@return string?
local function about_topic(name)
  for _, page in ipairs(annotations.pages) do
    if page.name == name then return text.page(page) end
  end
  local tensor = annotations.by_name["tensa.Tensor"]
  for _, field in ipairs(tensor.slots) do
    if field.name == name then return text.entry(tensor) end
  end
  for _, entry in ipairs(annotations.entries) do
    local choices = (entry.definition or ""):match '^".*' or ""
    if choices:find('"' .. name .. '"', 1, true) then return text.entry(entry) end
  end
end

---@param given string
---@return string
local function about_name(given)
  local name = plain(given)
  local found = matches(name)
  if #found > 0 then
    local others = {}
    for position = 2, #found do
      others[position - 1] = found[position].name
    end
    local see_also = #others > 0 and "\n\nSee also: " .. table.concat(others, ", ") or ""
    return text.entry(found[1]) .. see_also
  end
  local topic, advice = about_topic(name), foreign_names.advice(name:match "[^.]*$")
  if advice and not topic then
    return ("Nothing is called %s. Write %s"):format(errors.show(given), advice)
  end
  local near = table.concat(suggestions(name), ", ")
  return topic or ("Nothing is called %s. %s"):format(errors.show(given),
    near ~= "" and "Try: " .. near or "help() lists every function.")
end

--- A generator makes a new closure each time that a method is looked up, from the same upvalues.
--- By the same token, what `tensa.fuse` returns counts as `tensa.fuse`.
---@param value any
---@param method? function nil if its feature was not built
---@return boolean
local function is_same_function(value, method)
  if rawequal(value, method) then return true end
  if type(value) ~= "function" or not method or debug.getinfo(method, "S").what ~= "C" then
    return false
  end
  for position = 1, debug.getinfo(method, "u").nups do
    local _, upvalue = debug.getupvalue(value, position)
    if not rawequal(upvalue, select(2, debug.getupvalue(method, position))) then return false end
  end
  return true
end

---@param value any
---@return tensa.help.Entry?
local function entry_of(value)
  local holders = specimens()
  for _, entry in ipairs(annotations.entries) do
    if entry.key and is_same_function(value, holders[entry.class][entry.key])
      or rawequal(value, holders[entry.name]) then
      return entry
    end
  end
  return annotations.class_of(value)
end

--- What `help` prints for these arguments.
---@param ... any
---@return string
function lookup.text(...)
  local subject = ...
  if select("#", ...) == 0 then return text.overview() end
  if type(subject) == "string" then return about_name(subject) end
  local entry = subject ~= nil and entry_of(subject)
  return entry and text.entry(entry)
    or ('There is no help for %s. Ask by name, as in help "slice", or see help().')
      :format(type(subject) == "function" and "this function" or errors.show(subject))
end

lookup.help = errors.public("help", function(...) print(lookup.text(...)) end)

return lookup
