--- The process that runs a user's script. It is sent the script, and then one path at a time.
local tensa = require "tensa"
local arguments = require "tensa.internal.files.arguments"
local errors = require "tensa.internal.errors"
local process = require "tensa.internal.process"
local reply = require "tensa.internal.jobs.reply"

local NAME_OF_A_LONE_TENSOR = "output"

---@param setup string
---@return function
local function load_function(setup)
  local path, text, device, threads = string.unpack("zszj", setup)
  tensa.threads(threads)
  rawset(_G, "tensa", tensa)
  -- What `loadfile` skips: a byte order mark, and a first line that starts with #.
  local chunk, cause = load(text:gsub("^\u{FEFF}", ""):gsub("^#", "--"), "@" .. path, "t")
  local action = (chunk or error(cause, 0))(device)
  if type(action) ~= "function" and getmetatable(action) ~= "tensa.processor" then
    errors.fail("%s must return a function that takes a path, got %s", path, errors.show(action))
  end
  return action
end

---@param result any
---@param cause any
---@return table<string, tensa.Tensor>
local function as_tensors(result, cause)
  if not result and cause then
    error(cause, 0)
  elseif getmetatable(result) == "tensa.tensor" then
    result = { [NAME_OF_A_LONE_TENSOR] = result }
  elseif type(result) ~= "table" or not next(result) then
    errors.fail("the script must return a tensor or a table of them, got %s",
      type(result) == "table" and "an empty table" or errors.show(result))
  end
  local tensors = {}
  for key, tensor in pairs(result) do
    local name = math.type(key) == "integer" and tostring(key) or key
    if tensors[name] ~= nil or name == "__metadata__" then
      errors.fail("the script's result cannot have another tensor named %s", errors.show(name))
    end
    tensors[name] = tensor
  end
  errors.within("the script's result", arguments.entries, tensors, "tensors", function(tensor)
    return arguments.tensor_entry(tensor) and arguments.tensor_entry(tensor:expand_dims(1))
  end)
  return tensors
end

return function()
  process.die_on_interrupt()
  local parent = process.parent()
  local function answer(work, message)
    local ok, result = pcall(work, message)
    io.stdout:flush()
    parent:send(ok and result or reply.of_failure(tostring(result)))
  end

  local action
  answer(function(setup)
    action = load_function(setup)
    return reply.of_tensors {}
  end, parent:receive())
  for path in parent.receive, parent do
    answer(function() return reply.of_tensors(as_tensors(action(path))) end)
  end
end
