#!/usr/bin/env lua5.4
-- Writes the reference pages from the annotations in bindings/tensa/meta. It needs no build.
-- Usage: scripts/write-reference.lua [FOLDER]    docs/reference by default
local root = (arg[0]:match "(.*)/" or ".") .. "/.."
package.path = root .. "/bindings/?.lua"
local annotations = require "tensa.internal.help.annotations"
local foreign_names = require "tensa.internal.foreign_names"

local folder = arg[1] or root .. "/docs/reference"
local NOTICE = "<!-- Written by scripts/write-reference.lua from bindings/tensa/meta/%s. -->"

---@param entry tensa.help.Entry
---@param label string
---@return string
local function link(entry, label)
  local anchor = entry.name:lower():gsub("[.:]", "")
  return ("[`%s`](%s.md#%s)"):format(label, entry.page.name, anchor)
end

--- A type for a table's cell, with links to the types that it is made of.
---@param type string
---@return string
local function type_cell(type)
  local linked = ("`" .. type .. "`"):gsub("tensa%.[%w.]+", function(name)
    return "`" .. link(assert(annotations.by_name[name], name), name:sub(#"tensa." + 1)) .. "`"
  end)
  return (linked:gsub("``", ""):gsub("|", "\\|"))
end

---@param entry tensa.help.Entry
---@return string?
local function slot_table(entry)
  local rows = { ("| %s | Type | |\n|---|---|---|"):format(entry.key and "Argument" or "Field") }
  for _, slot in ipairs(entry.slots) do
    local name = ("`%s`%s"):format(slot.name, slot.is_optional and " (optional)" or "")
    rows[#rows + 1] = ("| %s | %s | %s |"):format(name, type_cell(slot.type), slot.note)
  end
  for _, slot in ipairs(entry.results) do
    rows[#rows + 1] = ("| returns | %s | %s |"):format(type_cell(slot.type), slot.note)
  end
  return #rows > 1 and table.concat(rows, "\n") or nil
end

---@param entry tensa.help.Entry
---@param parts string[] gains its paragraphs
local function add_entry(entry, parts)
  local signature = entry.key and table.concat(annotations.signatures(entry), "` or `")
    or entry.definition
  parts[#parts + 1] = "## " .. entry.name
  parts[#parts + 1] = signature and "`" .. signature .. "`"
  parts[#parts + 1] = entry.text ~= "" and entry.text or nil
  parts[#parts + 1] = slot_table(entry)
  parts[#parts + 1] = entry.example and "```lua\n" .. entry.example .. "```"
end

---@param name string
---@param parts string[]
local function write(name, parts)
  local file = assert(io.open(("%s/%s.md"):format(folder, name), "w"))
  assert(file:write(table.concat(parts, "\n\n"), "\n"))
  assert(file:close())
end

local index = {
  NOTICE:format "*.lua",
  "# Reference",
  "Every public function, as [`help`](../exploring.md) shows it. Arguments in square brackets may\n"
    .. "be left out. The examples run as they are in the REPL; a script starts with:",
  '```lua\nlocal tensa = require "tensa"\nlocal image = require "tensa.image"\n'
    .. 'local video = require "tensa.video"\n'
    .. 'local augment = require "tensa.augment"\n'
    .. 'local onnx = require "tensa.onnx"\n'
    .. 'local text = require "tensa.text"\nlocal data = require "tensa.data"\n'
    .. 'local audio = require "tensa.audio"\nlocal preprocess = require "tensa.preprocess"\n```',
}

for _, page in ipairs(annotations.pages) do
  local parts, functions, types = { NOTICE:format(page.name .. ".lua"), "# " .. page.title }, {}, {}
  for _, entry in ipairs(page.entries) do
    if entry.key then
      add_entry(entry, parts)
      functions[#functions + 1] = link(entry, (entry.name:gsub("^tensa%.", "")))
    end
  end
  for _, entry in ipairs(page.entries) do
    if not entry.key then
      add_entry(entry, parts)
      types[#types + 1] = link(entry, entry.name)
    end
  end
  write(page.name, parts)
  index[#index + 1] = ("## [%s](%s.md)"):format(page.title, page.name)
  index[#index + 1] = table.concat(#functions > 0 and functions or types, "\n")
end

local rows = { "| In NumPy or PyTorch | In tensa | |", "|---|---|---|" }
for _, row in ipairs(foreign_names.ROWS) do
  rows[#rows + 1] = ("| `%s` | `%s` | %s |"):format(row[1], row[2]:gsub("|", "\\|"), row[3] or "")
end
write("names", {
  NOTICE:gsub("meta", "internal"):format "foreign_names.lua",
  "# NumPy's and PyTorch's names",
  "None exists in tensa. Using one raises an error with our spelling, which `help` gives too.\n"
    .. "`x` and `y` are matrices, `v` is a vector and `mask` is `bool`.",
  table.concat(rows, "\n"),
})
index[#index + 1] = "## [NumPy's and PyTorch's names](names.md)"
write("README", index)
