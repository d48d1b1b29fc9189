--- data.loader: batches of a user's function's results, made ahead of the loop that takes them.
local batches = require "tensa.internal.data.batches"
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local errors = require "tensa.internal.errors"
local items = require "tensa.internal.data.items"
local map = require "tensa.internal.data.map"
local types = require "tensa.internal.types"

local SHUFFLE_POSITION = 0 -- no item has it, so the order has a seed of its own

---@class tensa.internal.Loader
---@field items any
---@field f function
---@field options table<string, any>
---@field latest_epoch integer
---@field has_started? boolean
---@field running? table<table, true> the epochs that have not ended; nil once closed
local Loader = { __name = "tensa.loader" }
Loader.__index = Loader

---@param next_item tensa.data.Items
---@param options table<string, any>
---@return fun(): tensa.data.Task[]?
local function in_batches(next_item, options)
  return function()
    local tasks = {}
    for position, item in next_item do
      tasks[#tasks + 1] = { position = position, item = item }
      if #tasks == options.batch_size then
        return tasks
      end
    end
    return tasks[1] and not options.drop_last and tasks or nil
  end
end

---@param outputs table
---@param is_lone boolean
---@param options table<string, any>
---@return any
local function deliver(outputs, is_lone, options)
  for name in pairs(options.collate) do
    if outputs[name] == nil then
      local names = collate.names { outputs } ---@type any
      errors.fail("collate has a rule for %s, but the outputs are %s",
        name == collate.LONE and "a tensor that comes alone" or errors.show(name),
        errors.show_some(names))
    end
  end
  local device = options.device
  for name, value in pairs(outputs) do
    outputs[name] = device and checks.is_tensor(value) and value:to(device) or value
  end
  return is_lone and outputs[collate.LONE] or outputs
end

--- What a `for` loop closes when it ends, however it does.
local Epoch = {}
Epoch.__index = Epoch

function Epoch:close()
  local _ <close> = self.reader
  local _ <close> = self.pool
  self.reader, self.pool, self.next_batch = nil, nil, nil
end
Epoch.__close = Epoch.close

---@param self tensa.internal.Loader
---@param epoch table
---@param number integer
local function start_epoch(self, epoch, number)
  local options = self.options
  local next_item
  next_item, epoch.reader = items.open(self.items,
    options.shuffle and items.seed(options.seed, number, SHUFFLE_POSITION) or nil)
  epoch.pool = map.new_pool(self.f, options, number)
  epoch.next_batch = batches.run(epoch.pool, {
    rules = options.collate,
    next_tasks = in_batches(next_item, options),
    ahead = 2 * options.batch_size,
    label = items.label,
    fail = map.fail,
  })
end

---@param self any
local function check_open(self)
  checks.expect(getmetatable(self) == Loader, "the first argument",
    "a loader (call it with a colon)", self)
  if not self.running then
    errors.fail "the loader is closed"
  end
end

Loader.epoch = errors.public("loader:epoch", function(self, number)
  check_open(self)
  number = number == nil and self.latest_epoch + 1 or checks.integer(number, "the epoch")
  if type(self.items) == "function" and self.has_started then
    errors.fail "an iterator gives its items only once; make a loader for each epoch"
  end
  local epoch = setmetatable({}, Epoch)
  self.latest_epoch, self.has_started, self.running[epoch] = number, true, true
  errors.closing_on_failure(epoch, start_epoch, self, epoch, number)
  local step = errors.public("loader:epoch", function()
    check_open(self)
    local outputs, is_lone
    if epoch.next_batch then
      outputs, is_lone = errors.closing_on_failure(epoch, epoch.next_batch)
    end
    if not outputs then
      return epoch:close()
    end
    return errors.closing_on_failure(epoch, deliver, outputs, is_lone, self.options)
  end)
  return step, nil, nil, epoch
end)

Loader.close = errors.public("loader:close", function(self)
  if getmetatable(self) ~= Loader or self.running then
    check_open(self)
    for epoch in pairs(self.running) do
      epoch:close()
    end
    self.running = nil
  end
end)
Loader.__close = Loader.close

Loader.__len = errors.public("#loader", function(self)
  local count = items.count(self.items) or errors.fail "a stream's length is not known"
  local size = self.options.batch_size
  return count // size + ((count % size == 0 or self.options.drop_last) and 0 or 1)
end)

---@param given any
---@param f any
---@param options any
---@return tensa.data.Loader
return function(given, f, options)
  items.count(given)
  options = map.read_options(f, options,
    { "batch_size", "shuffle", "seed", "drop_last", "collate", "workers", "device" })
  options.batch_size = checks.positive_integer(options.batch_size, "batch_size")
  for _, flag in ipairs { "shuffle", "drop_last" } do
    checks.expect(type(options[flag]) == "boolean", flag, "true or false", options[flag])
  end
  options.collate = collate.rules(options.collate)
  options.device = options.device ~= nil and types.device_id(options.device) or nil
  -- What cannot go to a worker is best found now.
  map.new_pool(f, options):close()
  return setmetatable({
    items = given, f = map.as_function(f), options = options, latest_epoch = 0,
    running = setmetatable({}, { __mode = "k" }),
  }, Loader) --[[@as tensa.data.Loader]]
end
