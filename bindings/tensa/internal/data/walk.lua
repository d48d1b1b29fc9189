--- Finds the files in a folder, and tells which of them are media.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local signatures = require "tensa.internal.signatures"
local types = require "tensa.internal.types"

if not package.searchpath("lfs", package.cpath) then
  errors.fail "reading a folder needs LuaFileSystem: install the package lua-filesystem"
end
local lfs = require "lfs"

local walk = {}

-- A file that is damaged, or of a kind that tensa cannot read, is still known by its name.
local EXTENSIONS = {
  image = "apng arw avif bmp cr2 cr3 dib dng exr gif hdr heic heif ico j2k jfif jp2 jpe jpeg jpg "
    .. "jxl nef orf pam pbm pgm png pnm ppm psd qoi raf rw2 svg tga tif tiff webp",
  audio = "aac ac3 aif aifc aiff amr ape au caf flac m4a m4b mka mp2 mp3 oga ogg opus rf64 snd sph "
    .. "voc w64 wav wave wma wv",
  video = "3gp avi flv m4v mkv mov mp4 mpeg mpg ogv webm wmv",
}
local MEDIUM_OF = {}
for medium, extensions in pairs(EXTENSIONS) do
  for extension in extensions:gmatch "%S+" do
    MEDIUM_OF[extension] = medium
  end
end

---@param path string
---@return string
function walk.extension(path)
  return path:lower():match "%.(%w+)$" or ""
end

---@param path string
---@return string
local function read_start(path)
  local file <close> = disk.open(path)
  return file:read_start(signatures.head_size)
end

--- By the file's extension, or else by its first bytes.
---@param path string
---@param bytes? string its content, if that is not on the disk
---@return "image"|"audio"|"video"|nil
function walk.medium(path, bytes)
  local medium = MEDIUM_OF[walk.extension(path)]
  if medium then
    return medium
  end
  local ok, start = pcall(function() return bytes or read_start(path) end)
  return ok and select(2, signatures.identify(start)) or nil
end

--- Tells a file from all others, whatever path leads to it.
---@param path string
---@return string? identity nil if it is missing
---@return string? mode
function walk.identify(path)
  local attributes = lfs.attributes(path)
  return attributes and attributes.dev .. ":" .. attributes.ino, attributes and attributes.mode
end

--- The paths in a folder, in the order of their bytes, without the hidden ones.
---@param folder string
---@return fun(): string?
function walk.entries(folder)
  local ok, next_name, listing = pcall(lfs.dir, folder)
  if not ok then
    error(next_name, 0)
  end
  local names, at, prefix = {}, 0, folder:gsub("/*$", "/", 1)
  for name in next_name, listing do
    names[#names + 1] = name:find "^[^.]" and name or nil
  end
  table.sort(names, types.precedes)
  return function()
    at = at + 1
    return names[at] and prefix .. names[at]
  end
end

--- Visits the files under a folder, depth first. A broken link is visited too, as a bad input that
--- must not be hidden.
---@param folder string
---@param visit fun(path: string, is_broken: boolean)
---@param barred table<string, true?> by identity: what to leave out
function walk.files(folder, visit, barred)
  local own = walk.identify(folder) --[[@as string]]
  barred[own] = true -- a link must not lead back here
  for path in walk.entries(folder) do
    local identity, mode = walk.identify(path)
    if not identity or mode == "file" and not barred[identity] then
      visit(path, not identity)
    elseif mode == "directory" and not barred[identity] then
      walk.files(path, visit, barred)
    end
  end
  barred[own] = nil
end

return walk
