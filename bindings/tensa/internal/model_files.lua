--- Reads the text files that come with a model, any of which may be missing.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"

local model_files = {}

local NO_SUCH_FILE, IS_A_FOLDER = 2, 21
local PIECE_BYTES = 1 << 16

---@param file file*
---@param noun string
---@param most_bytes integer
---@return string
local function read_all(file, noun, most_bytes)
  local pieces, size = {}, 0
  for piece in file:lines(PIECE_BYTES) do
    pieces[#pieces + 1], size = size == 0 and piece:gsub("^\u{FEFF}", "") or piece, size + #piece
    if size > most_bytes then
      errors.fail("%s has at most %d bytes", noun, most_bytes)
    end
  end
  return table.concat(pieces)
end

---@param path string
---@param noun string what the file is, such as "a config"
---@param most_bytes integer
---@return string|nil text without a byte order mark; nil for a missing file or a folder
---@return boolean|nil is_folder
function model_files.read(path, noun, most_bytes)
  local file <close>, message, code = disk.open_stream(path)
  if file then
    return (errors.within(path, read_all, file, noun, most_bytes))
  elseif code ~= NO_SUCH_FILE and code ~= IS_A_FOLDER then
    errors.fail("%s", message)
  end
  return nil, code == IS_A_FOLDER
end

return model_files
