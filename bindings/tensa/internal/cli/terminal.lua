--- What the command shows: results on stdout, errors and progress on stderr.
local console = require "tensa.internal.console"
local errors = require "tensa.internal.errors"

local terminal = {}

local CLEAR_LINE = "\r\27[K"

--- Escapes control characters, so that a name from a file cannot break a line or drive a terminal.
---@param text string
---@return string
function terminal.plain(text)
  return errors.escape_c1((text:gsub("%c", function(character)
    return character == "\n" and "\\n" or ("\\x%02x"):format(character:byte())
  end)))
end

local function check_written(ok, cause)
  if not ok then
    error("cannot write the output: " .. cause, 0)
  end
end

---@param line string
function terminal.print(line)
  check_written(io.stdout:write(line, "\n"))
end

function terminal.flush()
  check_written(io.stdout:flush())
end

---@param rows string[][]
function terminal.print_table(rows)
  local widths = {}
  local function width(cell)
    return utf8.len(cell) or #cell
  end
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      row[column] = terminal.plain(cell)
      widths[column] = math.max(widths[column] or 0, width(row[column]))
    end
  end
  for _, row in ipairs(rows) do
    for column = 1, #row - 1 do
      row[column] = row[column] .. (" "):rep(widths[column] - width(row[column]))
    end
    terminal.print(table.concat(row, "  "))
  end
end

---@param cause any
function terminal.report(cause)
  io.stdout:flush()
  io.stderr:write("tensa: ", terminal.plain((tostring(cause):gsub("\n%s+", " "))), "\n")
end

---@param bytes integer
---@return string
function terminal.size(bytes)
  local amount, unit = bytes, 0
  while amount >= 999.95 and unit < 4 do
    amount, unit = amount / 1000, unit + 1
  end
  return unit == 0 and bytes .. " B" or ("%.1f %sB"):format(amount, ("kMGT"):sub(unit, unit))
end

--- As in "1 row" and "2 rows".
---@param count integer
---@param noun string
---@return string
function terminal.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

--- A line that `show` rewrites and closing erases. Silent unless stderr is a terminal.
---@return {show: fun(text: string)}
function terminal.progress()
  local is_shown = console.is_terminal(io.stderr)
  local function show(text)
    if is_shown then
      io.stderr:write(CLEAR_LINE, text)
    end
  end
  return setmetatable({ show = show }, { __close = function() show "" end })
end

return terminal
