--- Lays out what `help` prints.
local annotations = require "tensa.internal.help.annotations"
local console = require "tensa.internal.console"

local WIDEST = 80
local SHALLOW_INDENT = 4 -- where a label takes most of a narrow terminal

local text = {}

--- Fills lines with the words, starting after `lead` and indented as far as it reaches.
---@param words string
---@param lead? string
---@return string
local function wrap(words, lead)
  lead = lead or ""
  local lines, line, width = {}, lead, math.min(console.columns() or WIDEST, WIDEST)
  local indent = #lead <= width // 2 and #lead or SHALLOW_INDENT
  for word in words:gmatch "%S+" do
    if #line > indent and #line + #word > width then
      lines[#lines + 1], line = line, (" "):rep(indent)
    end
    line = line .. word .. " "
  end
  lines[#lines + 1] = line
  return (table.concat(lines, "\n"):gsub(" +%f[\n\0]", ""))
end

---@param rows string[][] each a label and its words
---@return string
local function columns(rows)
  local width, lines = 0, {}
  for _, row in ipairs(rows) do
    width = math.max(width, #row[1])
  end
  for position, row in ipairs(rows) do
    lines[position] = wrap(row[2], "  " .. row[1] .. (" "):rep(width - #row[1] + 2))
  end
  return table.concat(lines, "\n")
end

---@param parts string[] of which the empty ones are left out
---@param separator string
---@return string
local function join(parts, separator)
  local kept = {}
  for _, part in ipairs(parts) do
    if part ~= "" then kept[#kept + 1] = part end
  end
  return table.concat(kept, separator)
end

--- The parameters and results, or the fields.
---@param entry tensa.help.Entry
---@return string
local function slots(entry)
  local rows = {}
  for _, list in ipairs { entry.slots, entry.results } do
    for _, slot in ipairs(list) do
      local note = slot.note ~= "" and ": " .. slot.note or ""
      rows[#rows + 1] = { slot.name == "" and "returns" or slot.name, slot.type .. note }
    end
  end
  return columns(rows)
end

--- Each function that passes the test, with its first sentence.
---@param is_wanted fun(entry: tensa.help.Entry): boolean
---@return string
local function summaries(is_wanted)
  local rows = {}
  for _, entry in ipairs(annotations.entries) do
    if entry.key and is_wanted(entry) then
      rows[#rows + 1] = { entry.name, entry.text:match "^(.-%.) %u" or entry.text }
    end
  end
  return columns(rows)
end

--- Explains the types in a function's signature, so that its options need no second question.
---@param entry tensa.help.Entry
---@param seen table<string, true> the types that need no explaining
---@return string
local function types_used(entry, seen)
  local parts = {}
  for name in slots(entry):gmatch "tensa%.[%w.]+" do
    local used = annotations.by_name[name]
    if used and not seen[name] then
      seen[name] = true
      local meaning = (used.definition or ""):find '^"' and used.definition or used.text
      parts[#parts + 1] = wrap(name .. ": " .. meaning)
      parts[#parts + 1] = slots(used)
      parts[#parts + 1] = summaries(function(method) return method.class == name end)
      parts[#parts + 1] = types_used(used, seen)
    end
  end
  return join(parts, "\n")
end

--- The names of the functions that pass the test, with a row for each page.
---@param is_wanted fun(entry: tensa.help.Entry): boolean
---@return string
local function names_by_page(is_wanted)
  local rows = {}
  for _, page in ipairs(annotations.pages) do
    local names = {}
    for _, entry in ipairs(page.entries) do
      if entry.key and is_wanted(entry) then
        names[#names + 1] = entry.name:find ":" and entry.name or entry.key
      end
    end
    if #names > 0 then rows[#rows + 1] = { page.name, table.concat(names, " ") } end
  end
  return columns(rows)
end

---@param class tensa.help.Entry
---@return string
local function members(class)
  if class.name == "tensa.Tensor" then
    return "Methods:\n" .. names_by_page(function(entry) return entry.class == "tensa.Methods" end)
  end
  return summaries(function(entry) return entry.class == class.name end)
end

---@return string
function text.overview()
  return join({
    wrap(annotations.by_name.tensa.text .. [[ Axes and positions start at 1, negative ones count
      from the end, and ranges include both ends.]]),
    names_by_page(function() return true end),
    wrap [[Ask for more with help "slice", help(tensa.reverse), help "image.resize", help "views" or
      help(a_tensor).]],
  }, "\n\n")
end

---@param page tensa.help.Page
---@return string
function text.page(page)
  return page.title .. "\n\n" .. summaries(function(entry) return entry.page == page end)
end

---@param entry tensa.help.Entry
---@return string
function text.entry(entry)
  if entry.name == "tensa" then return text.overview() end
  local heading = entry.key and table.concat(annotations.signatures(entry), "\n")
    or wrap(entry.name .. (entry.definition and " = " .. entry.definition or ""))
  local example = entry.example and "Example:" .. entry.example:gsub("(.-)\n", "\n  %1") or ""
  local more = entry.key and types_used(entry, { ["tensa.Tensor"] = true }) or members(entry)
  return join({ heading, wrap(entry.text), slots(entry), more, example }, "\n\n")
end

return text
