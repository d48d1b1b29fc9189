--- data.folder: the files under class folders, in the order and with the labels of torchvision's
--- ImageFolder.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local types = require "tensa.internal.types"
local walk = require "tensa.internal.data.walk"

--- By their folders first, so a folder's own files come before those of the folders in it.
---@param paths string[]
local function sort(paths)
  local keys = {}
  for _, path in ipairs(paths) do
    keys[path] = path:gsub("^(.*)/", "%1\0")
  end
  table.sort(paths, function(a, b) return types.precedes(keys[a], keys[b]) end)
end

---@param extensions any
---@return fun(path: string, is_broken: boolean): boolean
local function chooser(extensions)
  if extensions == nil then
    return function(path, is_broken) return is_broken or walk.medium(path) ~= nil end
  end
  checks.expect(type(extensions) == "table", "extensions", "a list of strings", extensions)
  local is_wanted = {}
  for _, extension in ipairs(extensions) do
    checks.expect(type(extension) == "string", "an extension", "a string", extension)
    is_wanted[walk.extension("." .. extension)] = true
  end
  return function(path) return is_wanted[walk.extension(path)] == true end
end

---@param root any
---@param options any
---@return tensa.data.File[]
---@return string[]
return function(root, options)
  checks.expect(type(root) == "string" and not root:find "\0", "the path", "a string", root)
  local is_wanted = chooser(checks.options(options, { "extensions" }).extensions)
  local files, classes, found, has_wanted = {}, {}, {}, options and options.extensions
  for folder in walk.entries(root) do
    if select(2, walk.identify(folder)) == "directory" then
      local paths = { wanted = {}, others = {} }
      walk.files(folder, function(path, is_broken)
        local is_chosen = is_wanted(path, is_broken)
        table.insert(is_chosen and paths.wanted or paths.others, path)
        has_wanted = has_wanted or is_chosen and not is_broken
      end, { [walk.identify(root) --[[@as string]]] = true })
      classes[#classes + 1], found[#found + 1] = folder:match "[^/]*$", paths
    end
  end
  for at, class in ipairs(classes) do
    local wanted, others = found[at].wanted, found[at].others
    local paths = has_wanted and wanted or table.move(others, 1, #others, #wanted + 1, wanted)
    sort(paths)
    for _, path in ipairs(paths) do
      files[#files + 1] = { path = path, class = class, label = at - 1 }
    end
  end
  if #files == 0 then
    errors.fail("%s has no files in class folders, such as %s/cats/1.jpg", root, root)
  end
  return files, classes
end
