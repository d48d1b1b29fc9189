--- What a running job shows: a bar on a terminal, and a line for each input that fails.
local process = require "tensa.internal.process"
local terminal = require "tensa.internal.cli.terminal"

local BAR_WIDTH, SECONDS_BETWEEN_DRAWS = 20, 0.1

local progress = {}

---@class tensa.jobs.Meter
---@field failed integer
---@field package total integer
---@field package done integer
---@field package done_before integer by an earlier run, so they say nothing about the rate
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
---@param done_before? integer
---@return tensa.jobs.Meter
function progress.start(total, done_before)
  done_before = done_before or 0
  local line = terminal.progress()
  line.show(progress.bar(done_before, total))
  return setmetatable({
    failed = 0, total = total, done = done_before, done_before = done_before,
    started = process.seconds(), drawn = 0, line = line,
  }, Meter)
end

---@param path string
---@param cause string
function Meter:fail(path, cause)
  self.failed, self.drawn = self.failed + 1, 0
  self.line.show ""
  terminal.report(path .. ": " .. cause)
end

---@param result tensa.jobs.Result
function Meter:advance(result)
  for position, path in ipairs(result.paths) do
    if result.failures[position] then
      self:fail(path, result.failures[position])
    end
  end
  self.done = self.done + #result.paths
  local now = process.seconds()
  if now - self.drawn >= SECONDS_BETWEEN_DRAWS then
    local rate = (self.done - self.done_before) / (now - self.started)
    self.line.show(progress.bar(self.done, self.total, rate))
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
