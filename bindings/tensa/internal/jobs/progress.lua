--- What a running job shows: a bar on a terminal, and a line for each input that fails.
local system = require "tensa.internal.system"
local terminal = require "tensa.internal.cli.terminal"

local BAR_WIDTH, SECONDS_BETWEEN_DRAWS = 20, 0.1

local progress = {}

---@class tensa.jobs.Meter
---@field failed integer
---@field package total integer
---@field package done integer
---@field done_before integer by an earlier run, so they say nothing about the rate
---@field package started number
---@field package drawn number
---@field package line { show: fun(text: string) }
local Meter = {}
Meter.__index = Meter

---@param done integer
---@param total integer
---@param rate? number inputs per second
---@return string
function progress.bar(done, total, rate)
  local filled = BAR_WIDTH * done // math.max(total, 1)
  local bar = ("[%s%s] %d/%d"):format(("#"):rep(filled), ("."):rep(BAR_WIDTH - filled), done, total)
  if not rate then
    return bar
  end
  local left = math.ceil((total - done) / rate)
  return ("%s  %.1f/s  %d:%02d:%02d left"):format(bar, rate, left // 3600, left // 60 % 60,
    left % 60)
end

---@param total integer
---@return tensa.jobs.Meter
function progress.start(total)
  local line = terminal.progress()
  line.show(progress.bar(0, total))
  return setmetatable({
    failed = 0, total = total, done = 0, done_before = 0,
    started = system.seconds(), drawn = 0, line = line,
  }, Meter)
end

---@param input tensa.jobs.Input
---@param cause string
function Meter:fail(input, cause)
  self.failed, self.drawn = self.failed + 1, 0
  self.line.show ""
  terminal.report(input.path .. ": " .. (input.key and input.key .. ": " or "") .. cause)
end

--- Counts inputs that an earlier run did.
---@param count integer
function Meter:skip(count)
  self.done, self.done_before = self.done + count, self.done_before + count
end

---@param batch tensa.jobs.Batch
function Meter:advance(batch)
  for _, input in ipairs(batch.inputs) do
    if input.error then
      self:fail(input, input.error)
    end
    self.done = self.done + (input.is_kept and 0 or 1)
  end
  local now = system.seconds()
  if now - self.drawn >= SECONDS_BETWEEN_DRAWS then
    local rate = (self.done - self.done_before) / (now - self.started)
    self.line.show(progress.bar(self.done, self.total, rate > 0 and rate or nil))
    self.drawn = now
  end
end

---@param summary string
function Meter:finish(summary)
  self.line.show ""
  terminal.print(terminal.plain(summary))
end

function Meter:__close()
  self.line.show ""
end

return progress
