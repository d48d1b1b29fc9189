--- A user's function on the workers: data.map, and what data.loader shares with it.
local batches = require "tensa.internal.data.batches"
local checks = require "tensa.internal.checks"
local collate = require "tensa.internal.data.collate"
local errors = require "tensa.internal.errors"
local items = require "tensa.internal.data.items"
local pools = require "tensa.internal.data.pool"
local tensa = require "tensa"
local workers = require "tensa.internal.workers"

local map = {}

local MOST_WORKERS, MAP_EPOCH = 1024, 1

---@param result any
---@return any
local function only(result, ...)
  for extra = 1, select("#", ...) do
    local value = select(extra, ...)
    if value ~= nil then
      error(not result and tostring(value) -- Lua's way to fail: nil and a message
        or "the function returned several values; return them in one table", 0)
    end
  end
  return result
end

--- Runs in each worker.
---@param f function
---@param seed integer
---@param epoch integer
---@param is_for_batches boolean
---@param has_own_state boolean or else `math.random` is the caller's
---@return fun(task: tensa.data.Task): any
local function start(f, seed, epoch, is_for_batches, has_own_state)
  return function(task)
    local own_seed = items.seed(seed, epoch, task.position)
    if has_own_state then
      math.randomseed(own_seed)
    end
    local result = only(f(task.item, tensa.random(own_seed)))
    if not is_for_batches then
      return result
    end
    local placed = batches.place(collate.sample(result), task.rows)
    placed.is_lone = checks.is_tensor(result)
    -- The rest waits for its batch: a buffer may be reused, and a view keeps a whole image alive.
    for name, value in pairs(placed.sample) do
      placed.sample[name] = checks.is_tensor(value) and value:clone() or value
    end
    return placed
  end
end

---@param f function
---@param options table<string, any>
---@param epoch? integer a loader's
---@return tensa.data.Pool
function map.new_pool(f, options, epoch)
  return pools.new({ size = options.workers }, start, f, options.seed, epoch or MAP_EPOCH,
    epoch ~= nil, options.workers > 0 and not workers.inside.is_worker())
end

---@param task tensa.data.Task
---@param outcome tensa.data.Outcome
function map.fail(task, outcome)
  errors.fail("%s: %s%s", items.label(task), outcome.cause, outcome.traceback or "")
end

---@param f any
---@param given any
---@param names string[]
---@return table<string, any>
function map.read_options(f, given, names)
  local metatable = debug.getmetatable(f)
  checks.expect(type(f) == "function" or type(f) == "table" and metatable and metatable.__call,
    "the second argument", "a function", f)
  local options = checks.options(given, names,
    { workers = tensa.threads(), seed = 0, batch_size = 1, shuffle = false, drop_last = false })
  options.seed = checks.integer(options.seed, "seed")
  options.workers = checks.integer(options.workers, "workers")
  checks.expect(options.workers >= 0 and options.workers <= MOST_WORKERS, "workers",
    "from 0 to " .. MOST_WORKERS, options.workers)
  return options
end

--- A processor takes a rate where a function takes its generator.
---@param f any
---@return function
function map.as_function(f)
  return getmetatable(f) == "tensa.processor" and function(item) return f(item) end or f
end

---@param given any
---@param f any
---@param options any
---@return any[]
function map.run(given, f, options)
  options = map.read_options(f, options, { "workers", "seed" })
  local next_item, _ <close> = items.open(given)
  local pool <close> = map.new_pool(map.as_function(f), options)
  local function next_task()
    local position, item = next_item()
    return position and { position = position, item = item }
  end
  local results = {}
  for task, outcome in pools.run(pool, next_task) do
    if outcome.cause then
      map.fail(task, outcome)
    end
    results[task.position] = outcome.result
  end
  return results
end

return map
