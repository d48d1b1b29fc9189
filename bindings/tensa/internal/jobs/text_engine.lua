--- A job that tokenizes lines of text, or a field of JSON Lines.
local Lines = require "tensa.internal.jobs.lines"
local checks = require "tensa.internal.checks"
local disk = require "tensa.internal.disk"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local json = require "tensa.internal.files.json"
local load = require "tensa.internal.text.load"
local pools = require "tensa.internal.data.pool"

local text_engine = {}

local BATCH_SIZE = 1024 -- a batch is a file, and a line is small

--- A folder that has a processor too, as CLIP's does, stands for that.
---@param options table as the command parsed them
---@return boolean
function text_engine.is_wanted(options)
  local path = options.config
  if not path or options.field or options.max_length then
    return path ~= nil
  end
  return path:find "tokenizer%.json$" ~= nil or disk.exists(path .. "/tokenizer.json")
    and not disk.exists(path .. "/preprocessor_config.json")
    and not disk.exists(path .. "/processor_config.json")
end

---@param line string
---@param field string
---@return string
local function text_in(line, field)
  local record = json.decode(line)
  checks.expect(type(record) == "table", "the line", "a JSON object", record)
  checks.expect(type(record[field]) == "string", errors.show(field), "a string", record[field])
  return record[field]
end

---@param tokenizer tensa.Tokenizer
---@param texts tensa.Texts
---@param max_length? integer
---@return table<string, tensa.Tensor>
local function run(tokenizer, texts, max_length)
  local ok, result = pcall(tokenizer --[[@as function]], texts, { max_length = max_length })
  if not ok then
    error(errors.without("tokenizer", result), 0)
  end
  return result
end

--- Runs in each worker.
---@param tokenizer tensa.Tokenizer
---@param field? string
---@param max_length? integer
---@return fun(task: table): tensa.jobs.Reply?
function text_engine.start_worker(tokenizer, field, max_length)
  local function tokenize(line)
    local outputs = run(tokenizer, field and text_in(line, field) or line, max_length)
    for name, rows in pairs(outputs) do
      outputs[name] = rows[1]
    end
    return outputs
  end
  return function(task)
    if task.item then
      local ok, result = pcall(tokenize, task.item)
      return ok and { sample = result, reads = {} } or { error = result, reads = {} }
    end
  end
end

---@param options table
---@param narrowing tensa.files.Narrowing
---@param limits { size: integer, timeout?: number }
---@return tensa.jobs.Engine
function text_engine.start(options, narrowing, limits)
  for _, name in ipairs { "family", "backend", "long", "frames", "no_exif", "max_pixels" } do
    if options[name] then
      errors.fail("--%s is not for a tokenizer", (name:gsub("_", "-")))
    end
  end
  local tokenizer, text, settings = load.with_sources(options.config)
  local pad_id, side = features.load "tokenizer".padding(tokenizer)
  local rules = {}
  for name in pairs(run(tokenizer, {}, options.max_length)) do
    rules[name] = { kind = "pad", side = side, value = name == "input_ids" and pad_id or 0 }
  end
  local identity = {
    sha256 = features.load "sha256" ():add(text):add(json.encode(settings)):hex(),
    field = options.field, max_length = options.max_length,
  }
  return {
    processor = "tokenizer " .. json.encode(identity),
    medium = {
      noun = options.field and "JSON Lines" or ".txt", kinds = {},
      lines = Lines.new(options.field ~= nil),
    },
    batch_size = BATCH_SIZE, rules = rules, files = {}, narrowing = narrowing,
    pool = pools.new(limits, text_engine.start_worker, tokenizer, options.field,
      options.max_length),
  }
end

return text_engine
