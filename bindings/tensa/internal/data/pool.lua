--- Runs tasks on worker threads, or in this state, and gives their outcomes in order.
local decode = require "tensa.internal.data.decode"
local new_encoder = require "tensa.internal.data.encode"
local workers = require "tensa.internal.workers"

--- Has a result, or else the cause of a failure.
---@class tensa.data.Outcome
---@field result? any
---@field cause? string
---@field traceback? string the worker's

---@class tensa.data.Pool
---@field size integer how many workers it may have
---@field pending integer tasks that were submitted and not yet received
---@field submit fun(self: tensa.data.Pool, task: table)
---@field receive fun(self: tensa.data.Pool): tensa.data.Outcome
---@field settle fun(self: tensa.data.Pool) call after the last outcome; raises for a lost update
---@field is_open fun(self: tensa.data.Pool): boolean
---@field close fun(self: tensa.data.Pool)

local pools = {}

---@param cause any
---@return tensa.data.Outcome
local function as_failure(cause)
  local calls = debug.traceback("", 2):gsub("\n[^\n]*/data/map%.lua.*", "") -- the rest is ours
  return { cause = tostring(cause), traceback = calls }
end

--- A lack of memory passes the handler by.
---@param action function
---@param task any
---@return tensa.data.Outcome
function pools.attempt(action, task)
  local ok, result = xpcall(action, as_failure, task)
  return ok and { result = result } or type(result) == "table" and result or { cause = result }
end

---@class tensa.data.Threads: tensa.data.Pool
---@field threads any
---@field encode tensa.data.Encode
---@field timeout? number
local Threads = {}
Threads.__index = Threads

function Threads:submit(task)
  self.threads:submit(self.encode(task))
  self.pending = self.pending + 1
end

function Threads:receive()
  local reply
  repeat
    reply = self.threads:receive()
  until reply ~= nil
  self.pending = self.pending - 1
  return reply and decode(reply) or { cause = ("it took more than %g s"):format(self.timeout) }
end

function Threads:settle()
  repeat until self.threads:settle()
end

function Threads:is_open()
  return self.threads:is_open()
end

function Threads:close()
  self.threads:close()
end
Threads.__close = Threads.close

--- Runs each task when its outcome is asked for.
---@class tensa.data.Inline: tensa.data.Pool
---@field action? function
---@field tasks table<integer, table>
---@field received integer
local Inline = {}
Inline.__index = Inline

function Inline:submit(task)
  self.pending = self.pending + 1
  self.tasks[self.received + self.pending] = task
end

function Inline:receive()
  self.pending, self.received = self.pending - 1, self.received + 1
  local task = self.tasks[self.received]
  self.tasks[self.received] = nil
  return pools.attempt(self.action --[[@as function]], task)
end

function Inline.settle() end

function Inline:is_open()
  return self.action ~= nil
end

function Inline:close()
  self.action, self.tasks = nil, {}
end
Inline.__close = Inline.close

--- The functions that the program has added to Lua's libraries, such as a `string.trim`.
---@return table<string, table<string, function>>
local function find_extensions()
  local extensions = { string = {}, table = {}, math = {} }
  for library, found in pairs(extensions) do
    for name, value in pairs(_G[library]) do
      local is_own = type(value) == "function" and debug.getinfo(value, "S").what ~= "C"
      found[name] = is_own and value or nil
    end
  end
  return extensions
end

--- `start(...)` runs once in each worker, and returns the function that is given each task. With no
--- workers, and inside a worker, all of that happens in this state.
---@param options { size: integer, timeout?: number }
---@param start fun(...): fun(task: table): any
---@return tensa.data.Pool
function pools.new(options, start, ...)
  if options.size == 0 or workers.inside.is_worker() then
    local inline = { size = 0, pending = 0, received = 0, tasks = {}, action = start(...) }
    return setmetatable(inline, Inline)
  end
  local setup = { start = start, arguments = table.pack(...), extensions = find_extensions() }
  local threads = workers.new_pool(new_encoder()(setup), options.size, options.timeout,
    package.path, package.cpath)
  return setmetatable({
    size = options.size, pending = 0, threads = threads, encode = new_encoder(),
    timeout = options.timeout,
  }, Threads)
end

--- Iterates over each task and its outcome, and keeps up to `ahead` later ones going meanwhile.
---@param pool tensa.data.Pool
---@param next_task fun(): table|false|nil false while it waits for a task that is pending
---@param ahead? integer
---@return fun(): table?, tensa.data.Outcome
function pools.run(pool, next_task, ahead)
  -- Enough that one slow task does not leave the other workers idle.
  ahead = pool.size == 0 and 1 or math.max(ahead or 0, 8 * pool.size)
  local queue, first, has_ended = {}, 1, false
  local function fill()
    while not has_ended and pool.pending < ahead do
      local task = next_task()
      has_ended = task == nil
      if not task then
        return
      end
      queue[first + pool.pending] = task
      pool:submit(task)
    end
  end
  fill()
  return function()
    if pool.pending == 0 then
      pool:settle()
      return nil, {}
    end
    local task, outcome = queue[first], pool:receive()
    queue[first], first = nil, first + 1
    fill()
    return task, outcome
  end
end

return pools
