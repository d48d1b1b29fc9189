--- Recognises a file by its first bytes, in order to say what a mislabelled one really is.
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"

local content = {}

content.PYTORCH = "a PyTorch checkpoint, which is a pickle that only Python can read; "
  .. "save it from there as .safetensors"

-- The first match counts. A safetensors file has no signature, only a length of 8 bytes and then
-- JSON; it comes early because that length may look like any short signature.
local KINDS = {
  { "^\x93NUMPY", "a .npy file", ".npy" },
  { "^....\0\0\0\0%s*{", "a .safetensors file", ".safetensors" },
  { "^PK\3\4" .. ("."):rep(26) .. "[^\0]*data%.pkl", content.PYTORCH, ".npz" },
  { "^PK[\3\5][\4\6]", "a zip archive, such as a .npz file", ".npz" },
  { "^version https://git%-lfs", "a Git LFS pointer; run `git lfs pull` to fetch the real file" },
  { "^\x80[\2-\5].-\x8a\n\x6c\xfc\x9c\x46", content.PYTORCH },
  { "^\x80[\2-\5]", "a Python pickle, as PyTorch and joblib write; only Python can read it" },
  { "^GGUF", "a GGUF file" },
  { "^\x89HDF", "an HDF5 file" },
  { "^\x89PNG", "a PNG image; tensa.image loads those" },
  { "^\xff\xd8\xff", "a JPEG image; tensa.image loads those" },
  { "^\x1f\x8b", "compressed with gzip; unpack it first" },
  { "^%s*<[!?%a]", "an HTML or XML page, perhaps from a download that failed" },
  { "^%s*{", "JSON text", ".safetensors.index.json" },
  { "^\xef\xbb\xbf%s*{", "JSON text", ".safetensors.index.json" },
  { "^\xff\xfe.\0", "UTF-16 text, where JSON must be UTF-8" },
  { "^\xfe\xff\0", "UTF-16 text, where JSON must be UTF-8" },
}

--- What the file is, and the extension of the format that reads it, as far as either is known.
---@param file tensa.files.Input
---@return string? description
---@return string? extension
function content.identify(file)
  local start = file:read_start(512)
  if start == "" then
    return "empty"
  end
  for _, kind in ipairs(KINDS) do
    if start:find(kind[1]) then
      return kind[2], kind[3]
    end
  end
end

--- Opens a file unless it is evidently not in the format of `extension`, and hands it to `read`,
--- whose result then owns it.
---@generic T
---@param path string
---@param extension string
---@param read fun(file: tensa.files.Input): T
---@return T
function content.open(path, extension, read)
  local file = disk.open(path)
  return errors.closing_on_failure(file, function()
    local description, actual = content.identify(file)
    if description and actual ~= extension then
      errors.fail("not a %s file: it is %s", extension, description)
    end
    return read(file)
  end)
end

return content
