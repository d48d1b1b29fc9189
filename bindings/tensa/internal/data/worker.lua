--- What a worker's Lua state runs. Its setup has a function `start`, which returns the function
--- that it then calls on each task.
local Watch = require "tensa.internal.data.watch"
local decode = require "tensa.internal.data.decode"
local inside = require "tensa.internal.workers".inside
local new_encoder = require "tensa.internal.data.encode"
local pools = require "tensa.internal.data.pool"

--- Keeps one task from ending the process, or from making it deaf to Ctrl-C.
local function guard_the_process()
  rawset(os, "exit", function(status)
    error(("os.exit(%s) was called"):format(status == nil and "" or status), 0)
  end)
  -- C's system() has the whole process ignore Ctrl-C while it waits, and popen() does not.
  rawset(os, "execute", function(command)
    if command == nil then
      return true
    end
    return assert(io.popen(command, "w")):close()
  end)
  for _, name in ipairs { "create", "wrap" } do
    local make = coroutine[name]
    rawset(coroutine, name, function(body)
      return make(function(...)
        inside.watch_coroutine()
        return body(...)
      end)
    end)
  end
end

return function()
  guard_the_process()
  local watch = Watch.new()
  local setup = decode(inside.setup(), watch)
  for library, functions in pairs(setup.extensions) do
    for name, extension in pairs(functions) do
      rawset(_G[library], name, extension)
    end
  end
  local action = setup.start(table.unpack(setup.arguments, 1, setup.arguments.n))
  local encode, count = new_encoder(), 0
  inside.release_tensors() -- so that it knows how many are not of any task

  local function run(task)
    inside.reply(encode { result = action(decode(task)) })
  end
  local function serve_one()
    local task = inside.next_task()
    if not task then
      return task
    end
    local outcome = pools.attempt(run, task)
    if outcome.cause then
      inside.reply(encode(outcome))
    end
    return true
  end

  for was_task in serve_one do
    count = count + 1
    -- A check reads all that was captured, so they grow rarer, with a last one on settling.
    if not was_task or count & (count - 1) == 0 then
      watch:check()
    end
    if not was_task then
      inside.release_tensors()
    end
  end
end
