--- What subcommands take: a tensor file, counts and dtypes.
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local types = require "tensa.internal.types"

local input = {}

--- Declares an option whose value is a positive integer.
---@param parser table
---@param name string
---@param description string
---@return table option
function input.declare_count(parser, name, description)
  return parser:option(name, description):argname "N":convert(function(text)
    local count = math.tointeger(tonumber(text))
    if count and count > 0 then
      return count
    end
    return nil, ("%s must be a positive integer, got %s"):format(name, errors.show(text))
  end)
end

local function check_float(dtype)
  local ok, result = pcall(types.is_float, dtype)
  if ok and result then
    return dtype
  end
  return nil, "--dtype: " .. (ok and dtype .. " is not a float dtype" or tostring(result))
end

--- Declares the options that tensa.internal.files.narrowing takes.
---@param parser table
function input.declare_dtype(parser)
  parser:option("--dtype", "Cast float tensors to this float dtype."):argname "DTYPE"
    :convert(check_float)
  parser:flag("--saturate", "Clamp what is too large for that dtype, where it would be an error.")
  parser:option("--keep", "Do not cast tensors whose names have a match for this Lua pattern.")
    :argname "PATTERN":count "*"
end

---@param parser table
---@param name string
function input.declare(parser, name)
  parser:argument(name, "A .npy, .npz, .safetensors, .pt, .csv or .tsv file, or an index.")
    :target "input"
  input.declare_count(parser, "--max-header-bytes", "The largest header or index to read.")
  parser:option("--delimiter", "What parts the cells of a table."):argname "CHARACTER"
  parser:option("--decimal", "A table's decimal mark."):choices { ".", "," }
  parser:option("--encoding", "A table's encoding, such as windows-1252."):argname "NAME"
  parser:mutex(input.declare_count(parser, "--header", "The line of a table's names."),
    parser:flag("--no-header", "The table has no names."):target "header":action "store_false")
  parser:flag("--no-quotes", "Quotes in the table are plain text."):target "quotes"
    :action "store_false"
end

local function open(path, given)
  local options = {}
  for name in ("max_header_bytes delimiter decimal encoding header quotes"):gmatch "%S+" do
    options[name] = given[name]
  end
  options = arguments.read_options(options, formats.find(path))
  local source = formats.codec(formats.to_read(path)).open(path, options.max_header_bytes, options)
  local entries = {}
  if not source.is_ordered then table.sort(source.names) end
  errors.closing_on_failure(source, function()
    for position, name in ipairs(source.names) do
      entries[position] = source.entry(name)
      entries[position].name = name
    end
  end)
  return source, entries
end

--- Opens the declared input, and lists its tensors in order of name, unless it has its own order.
---@param options table
---@return tensa.files.Source
---@return tensa.files.Entry[]
function input.open(options)
  return errors.within(options.input, open, options.input, options)
end

return input
