--- Reads the declarations in meta/, as far as `help` and the reference pages need them.

--- A parameter, a result or a field.
---@class tensa.help.Slot
---@field name string empty for a result
---@field is_optional boolean
---@field type string
---@field note string

--- A function, a class or an alias.
---@class tensa.help.Entry
---@field name string as users write it: `tensa.reverse`, `reader:get`, `tensa.Dtype`
---@field page tensa.help.Page
---@field text string
---@field example? string
---@field slots tensa.help.Slot[] a function's parameters, or a class's fields
---@field results tensa.help.Slot[]
---@field definition? string of an alias
---@field class? string of a function, the class that it belongs to
---@field key? string of a function, its name within the class
---@field arguments? string of a function, as in its declaration

---@class tensa.help.Page
---@field name string of the file in meta/
---@field title string
---@field entries tensa.help.Entry[]

local PAGES = {
  "types", "creation", "views", "elements", "elementwise", "functions", "comparisons",
  "reductions", "statistics", "sets", "joining", "arranging", "products", "linalg", "fft",
  "random", "devices", "files", "json", "exploring", "tf", "image", "audio", "text",
  "video", "augment", "preprocess", "data", "onnx",
}

--- Where a declaration's table is not called what users call it.
local OWNERS = {
  methods = "tensa", tf = "tensa.tf", json = "tensa.json",
  linalg = "tensa.linalg", fft = "tensa.fft",
}

--- A type ends at the first space outside brackets.
---@param text string
---@return string type
---@return string note
local function split_type(text)
  local depth = 0
  for position, character in text:gmatch "()([ {}<>()])" do
    if character ~= " " then
      depth = depth + (character:find "[{<(]" and 1 or -1)
    elseif depth == 0 then
      return text:sub(1, position - 1), (text:sub(position + 1):gsub("^# ", ""))
    end
  end
  return text, ""
end

---@param entry tensa.help.Entry
---@param tag string
---@param rest string
local function read_tag(entry, tag, rest)
  if tag == "class" then
    entry.name = rest:match "[%w.]+"
  elseif tag == "alias" then
    entry.name, entry.definition = rest:match "(%S+) ?(.*)"
  elseif tag == "return" then
    local type, note = split_type(rest)
    table.insert(entry.results, { name = "", is_optional = false, type = type, note = note })
  elseif (tag == "param" or tag == "field") and not rest:find "^%[" then
    local name, mark, tail = rest:match "([^ ?]+)(%??) (.*)"
    local type, note = split_type(tail)
    table.insert(entry.slots, { name = name, is_optional = mark == "?", type = type, note = note })
  end
end

---@param block string the lines between two empty ones
---@param page tensa.help.Page
---@param classes table<string, string> by the name of their local table
---@return tensa.help.Entry
local function read_block(block, page, classes)
  local entry, prose = { name = "", page = page, text = "", slots = {}, results = {} }, {}
  -- A function whose name is a keyword has to be declared by assignment.
  block = block:gsub('(%w+)%["(%w+)"%] = function', "function %1.%2")
  for line in block:gmatch "[^\n]+" do
    if line:find "^%-%-%-@" then
      read_tag(entry, line:match "@(%a+) ?(.*)")
    elseif line:find "^%-%-%-|" then
      entry.definition = (entry.definition .. " | " .. line:sub(6)):gsub("^ | ", "")
    elseif line:find "^%-%-%-" then
      prose[#prose + 1] = line:sub(5) .. "\n"
    elseif line:find "^local " then
      classes[line:match "local (%S+)"] = entry.name
    elseif line:find "^function " then
      local owner, separator, key, arguments = line:match "function (%w+)([.:])([%w_]+)%((.*)%)"
      entry.name = (OWNERS[owner] or owner) .. separator .. key
      entry.class, entry.key, entry.arguments = classes[owner], key, arguments
    end
  end
  local text = table.concat(prose)
  entry.example = text:match "```lua\n(.-)```"
  entry.text = text:gsub("```.*", ""):gsub("\n", " "):gsub(" $", "")
  return entry
end

---@param name string
---@return tensa.help.Page
local function read_page(name)
  local path = package.searchpath("tensa.meta." .. name, package.path)
    or error(("tensa/meta/%s.lua is not on package.path"):format(name), 0)
  local file <close> = assert(io.open(path))
  local source = file:read "a"
  local page, classes = { name = name, title = source:match "\n%-%- (.-)\n", entries = {} }, {}
  for block in (source .. "\n"):gmatch "(.-\n)\n" do
    local entry = read_block(block, page, classes)
    -- Several files add to one class, and those that say nothing about it only reopen it.
    if entry.key or entry.text ~= "" or #entry.slots > 0 or entry.definition then
      table.insert(page.entries, entry)
    end
  end
  return page
end

local annotations = {
  pages = {}, ---@type tensa.help.Page[]
  entries = {}, ---@type tensa.help.Entry[]
  by_name = {}, ---@type table<string, tensa.help.Entry>
}

for position, name in ipairs(PAGES) do
  annotations.pages[position] = read_page(name)
  for _, entry in ipairs(annotations.pages[position].entries) do
    table.insert(annotations.entries, entry)
    annotations.by_name[entry.name] = entry
  end
end

--- The class of one of tensa's objects, whose metatable goes by that name in lower case.
---@param value any
---@return tensa.help.Entry?
function annotations.class_of(value)
  local name = getmetatable(value)
  for _, entry in ipairs(annotations.entries) do
    if not entry.key and entry.name:lower() == name then return entry end
  end
  return name == "tensa.py" and annotations.by_name["tensa.PythonIndex"] or nil
end

--- The functions of a class, by their names within it.
---@param class tensa.help.Entry
---@return table<string, tensa.help.Entry>
function annotations.functions_of(class)
  local functions = {}
  for _, entry in ipairs(annotations.entries) do
    if entry.key and entry.class == class.name then functions[entry.key] = entry end
  end
  return functions
end

--- How a function is called, as in `t:sum([axes], [options])`. A tensor's method has two forms.
---@param entry tensa.help.Entry
---@return string[]
function annotations.signatures(entry)
  local names = {}
  for position, slot in ipairs(entry.slots) do
    names[position] = slot.is_optional and "[" .. slot.name .. "]" or slot.name
  end
  local forms = { ("%s(%s)"):format(entry.name, table.concat(names, ", ")) }
  if entry.key == "repeat" then
    forms[1] = forms[1]:gsub("%.repeat", '["repeat"]')
  elseif entry.class == "tensa.Methods" then
    forms[2] = ("%s:%s(%s)"):format(names[1], entry.key, table.concat(names, ", ", 2))
  end
  return forms
end

return annotations
