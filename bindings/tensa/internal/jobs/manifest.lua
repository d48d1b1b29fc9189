--- The text in a job's folder: the header that identifies the job, and a record for each input.
--- docs/jobs.md specifies both, and every later release must read what this writes.
local errors = require "tensa.internal.errors"
local json = require "tensa.internal.files.json"

---@class tensa.jobs.Record
---@field input string
---@field key? string
---@field batch integer
---@field file? string
---@field row? integer
---@field rows? table<string, integer[]> of each concatenated output: the first, and how many
---@field sizes? table<string, integer[]> of each padded output: the shape without its padding
---@field samples? integer
---@field error? string

local FORMAT, LATEST_VERSION = "tensa.preprocess", 2

local HEADER_KEYS = {
  "format", "version", "inputs", "inputs_sha256", "batch_size", "dtype", "saturate", "keep",
  "processor", "script_sha256",
}
local RECORD_KEYS = {
  "input", "input_hex", "key", "batch", "file", "row", "rows", "sizes", "samples", "error",
}

local WHAT_CHANGED = {
  version = "the way that rows are joined",
  inputs = "the number of inputs",
  inputs_sha256 = "the list of inputs",
  batch_size = "--batch-size",
  dtype = "--dtype",
  saturate = "--saturate",
  keep = "--keep",
  processor = "the processor",
  script_sha256 = "the script",
}

local manifest = {}

--- JSON holds only Unicode, so each byte that is not part of a character becomes U+FFFD.
---@param bytes string
---@return string
local function as_unicode(bytes)
  local parts, start = {}, 1
  while start <= #bytes + 1 do
    local stop = select(2, utf8.len(bytes, start)) or #bytes + 1
    parts[#parts + 1], start = bytes:sub(start, stop - 1), stop + 1
  end
  return table.concat(parts, "\u{FFFD}")
end

--- The order of keys is fixed, so that every shard writes the same bytes.
---@param keys string[]
---@param values table<string, any>
---@return string
local function json_line(keys, values)
  local object = {}
  for _, key in ipairs(keys) do
    local value = values[key]
    object[key] = type(value) == "string" and as_unicode(value) or value or nil
  end
  return json.encode(object, { order = keys }) .. "\n"
end

---@param job tensa.jobs.Job
---@return string
function manifest.header(job)
  local narrowing = job.engine.narrowing
  local keep = narrowing.dtype and table.concat(narrowing.keep or {}, "\n")
  return json_line(HEADER_KEYS, {
    format = FORMAT,
    -- A reader of version 1 would take the wrong row from a concatenated output.
    version = job.has_concat and 2 or 1,
    inputs = job.inputs.chosen.count,
    inputs_sha256 = job.inputs.chosen.digest:hex(),
    batch_size = job.batch_size,
    dtype = narrowing.dtype,
    saturate = narrowing.dtype and narrowing.saturate,
    keep = keep ~= "" and keep,
    processor = job.engine.processor,
    script_sha256 = job.engine.script_sha256,
  })
end

--- Raises unless a stored header is that of the job, whose inputs it may narrow to those stored.
---@param text string
---@param job tensa.jobs.Job
function manifest.check_header(text, job)
  local stored = json.decode(text)
  if type(stored) ~= "table" or stored.format ~= FORMAT then
    errors.fail "tensa did not write this file; choose another folder"
  elseif stored.version ~= 1 and stored.version ~= LATEST_VERSION then
    errors.fail("its format has version %s, and this release of tensa knows only up to version %d",
      errors.show(stored.version), LATEST_VERSION)
  elseif stored.inputs_sha256 == job.inputs.by_extension.digest:hex() then
    job.inputs.chosen = job.inputs.by_extension
  end
  local wanted = json.decode(manifest.header(job))
  for _, key in ipairs(HEADER_KEYS) do
    if stored[key] ~= wanted[key] then
      local old, new = stored[key] or "not given", wanted[key] or "not given"
      local values = key:find "sha256$" and "" or (" (it was %s, and is %s)"):format(old, new)
      errors.fail("cannot resume, since %s has changed%s; repeat the first command, or choose "
        .. "another folder", WHAT_CHANGED[key], values)
    end
  end
end

---@param record tensa.jobs.Record
---@return string
function manifest.line(record)
  local hex = not utf8.len(record.input)
    and record.input:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end)
  return json_line(RECORD_KEYS, setmetatable({ input_hex = hex }, { __index = record }))
end

---@param lines string
---@return tensa.jobs.Record[]
function manifest.records(lines)
  local records = {}
  for line in lines:gmatch "[^\n]+" do
    records[#records + 1] = json.decode(line)
  end
  return records
end

return manifest
