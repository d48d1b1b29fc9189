--- The callable object that users get, and what the command needs from one besides.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local locale = require "tensa.internal.locale"
local types = require "tensa.internal.types"

---@alias tensa.internal.Input string|tensa.Tensor
---@alias tensa.internal.Outputs table<string, tensa.Tensor>

--- Causes, by the position of the input. That of a file starts with its path.
---@alias tensa.internal.Failures table<integer, string>

---@class tensa.internal.Request
---@field rate any as the caller gave it
---@field device tensa.Device where the outputs go
---@field keeps_going boolean if not, the outputs are not wanted once an input has failed

--- What a recipe makes.
---@class tensa.internal.Pipeline
---@field media "image"|"audio"
---@field settings table plain data that holds everything that the result depends on
--- The outputs have a row for each input that did not fail. Raises if the batch as a whole does.
---@field run fun(inputs: tensa.internal.Input[], request: tensa.internal.Request):
---  tensa.internal.Outputs, tensa.internal.Failures

local processor = {}

---@type table<any, { name: string, pipeline: tensa.internal.Pipeline, device: tensa.Device }>
local states = setmetatable({}, { __mode = "k" })

---@param value any
---@return boolean
local function is_input(value)
  return type(value) == "string" or checks.is_tensor(value)
end

---@param inputs any
---@return tensa.internal.Input[]
local function as_list(inputs)
  if is_input(inputs) then
    inputs = { inputs }
  elseif type(inputs) ~= "table" then
    errors.fail("the inputs must be a path, a tensor or a list of them, got %s",
      errors.show(inputs))
  end
  local list = {}
  for _ in pairs(inputs) do
    local position = #list + 1
    local input = inputs[position]
    if not is_input(input) then
      errors.fail("input %d must be a path or a tensor, got %s", position, errors.show(input))
    elseif types.is_freed(input) then
      errors.fail("input %d has been freed", position)
    end
    list[position] = input
  end
  return list
end

---@param self tensa.Processor
---@param inputs any
---@param rate any
---@return tensa.internal.Outputs
local function call(self, inputs, rate)
  local state, list = states[self], as_list(inputs)
  local request = { rate = rate, device = state.device, keeps_going = false }
  local outputs, failures = state.pipeline.run(list, request)
  for position, input in ipairs(list) do
    if failures[position] then
      local label = type(input) == "string" and "" or ("input %d: "):format(position)
      error(label .. failures[position], 0)
    end
  end
  return outputs
end

local metatable = {
  __name = "tensa.processor",
  __metatable = "tensa.processor",
  __call = errors.public("processor", call),
  __tostring = function(self)
    return ("processor %s on %s"):format(states[self].name, states[self].device)
  end,
}

---@param name string
---@param pipeline tensa.internal.Pipeline
---@param device any
---@return tensa.Processor
function processor.new(name, pipeline, device)
  local self = setmetatable({}, metatable)
  device = device == nil and "cpu" or types.device_id(device)
  states[self] = { name = name, pipeline = pipeline, device = device }
  return self --[[@as tensa.Processor]]
end

--- Like calling the processor, but a bad input only loses its row.
---@param self tensa.Processor
---@param inputs tensa.internal.Input[]
---@param rate? integer
---@return tensa.internal.Outputs
---@return tensa.internal.Failures
function processor.try(self, inputs, rate)
  local state = states[self]
  local request = { rate = rate, device = state.device, keeps_going = true }
  return state.pipeline.run(as_list(inputs), request)
end

---@param self tensa.Processor
---@return "image"|"audio"
function processor.media(self)
  return states[self].pipeline.media
end

--- With keys in order and numbers in full.
---@param value any
---@return string
local function spell(value)
  if type(value) == "number" then
    return locale.format_float("%.17g", value)
  elseif type(value) ~= "table" then
    return errors.show(value)
  end
  local entries = {}
  for key, entry in pairs(value) do
    entries[#entries + 1] = key .. "=" .. spell(entry)
  end
  table.sort(entries, types.precedes)
  return "{" .. table.concat(entries, ", ") .. "}"
end

--- One line that changes when the settings do. It leaves out the device, and how the config was
--- spelled.
---@param self tensa.Processor
---@return string
function processor.describe(self)
  return states[self].name .. " " .. spell(states[self].pipeline.settings)
end

return processor
