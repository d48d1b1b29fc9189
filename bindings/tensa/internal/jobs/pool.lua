--- Worker processes that take paths in any order, and whose replies come out in the order given.
local errors = require "tensa.internal.errors"
local process = require "tensa.internal.process"
local reply = require "tensa.internal.jobs.reply"

---@class tensa.jobs.Task
---@field path string
---@field reply? string
---@field has_crashed? boolean

---@class tensa.jobs.Pool
---@field private interpreter string
---@field private setup string
---@field private size integer
---@field private idle table[] peers
---@field private busy table[] peers
---@field private doing table<table, tensa.jobs.Task> by peer
---@field private is_loading table<table, true?> peers whose first reply is still to come
---@field private tasks table<integer, tensa.jobs.Task>
---@field private given integer
---@field private started integer
---@field private taken integer
local Pool = {}
Pool.__index = Pool

-- The launcher may have set the paths in code, so the environment does not always have them.
local WORKER = "package.path, package.cpath = %q, %q; require 'tensa.internal.jobs.worker' ()"

---@private
---@return table peer
function Pool:spawn()
  local peer = process.spawn_lua(self.interpreter, WORKER:format(package.path, package.cpath))
  peer:send(self.setup)
  self.is_loading[peer] = true
  return peer
end

---@private
---@param peer table
function Pool:await_script(peer)
  local message = peer:receive()
  if not message then
    errors.fail("the script ended with %s as it loaded", peer:close())
  end
  local _, cause = reply.read(message)
  if cause then
    error(cause, 0)
  end
  self.is_loading[peer] = nil
end

---@private
---@param task tensa.jobs.Task
---@param peer table
function Pool:start(task, peer)
  peer:send(task.path)
  self.busy[#self.busy + 1], self.doing[peer] = peer, task
end

--- A worker can be killed through no fault of its input, so an input has two chances.
---@private
function Pool:collect_one()
  local position = process.wait_for_any(self.busy)
  local peer = self.busy[position]
  if self.is_loading[peer] then
    return self:await_script(peer)
  end
  local task = self.doing[table.remove(self.busy, position)]
  task.reply, self.doing[peer] = peer:receive(), nil
  if task.reply then
    self.idle[#self.idle + 1] = peer
    return
  end
  local ending = peer:close()
  if task.has_crashed then
    task.reply = reply.of_failure("the script ended its process with " .. ending)
  else
    task.has_crashed = true
    self:start(task, self:spawn())
  end
end

---@private
function Pool:fill()
  while self.started < self.given and #self.busy < self.size do
    self.started = self.started + 1
    self:start(self.tasks[self.started], table.remove(self.idle) or self:spawn())
  end
end

---@param path string
function Pool:give(path)
  self.given = self.given + 1
  self.tasks[self.given] = { path = path }
end

--- The result for the oldest path.
---@return table<string, tensa.Tensor>? tensors
---@return string? cause
function Pool:take()
  self.taken = self.taken + 1
  local task = self.tasks[self.taken]
  self:fill()
  while not task.reply do
    self:collect_one()
    self:fill()
  end
  self.tasks[self.taken] = nil
  return reply.read(task.reply)
end

function Pool:close()
  for _, peer in ipairs(self.busy) do
    peer:kill()
    peer:close()
  end
  for _, peer in ipairs(self.idle) do
    peer:close()
  end
end

--- Starts one worker, so that a script that does not load raises now. Others start when needed.
---@param interpreter string
---@param setup string each worker's first message
---@param size integer
---@return tensa.jobs.Pool
function Pool.new(interpreter, setup, size)
  local self = setmetatable({
    interpreter = interpreter, setup = setup, size = size,
    idle = {}, busy = {}, doing = {}, is_loading = {},
    tasks = {}, given = 0, started = 0, taken = 0,
  }, Pool)
  self.idle[1] = self:spawn()
  errors.closing_on_failure(self, self.await_script, self, self.idle[1])
  return self
end

return Pool
