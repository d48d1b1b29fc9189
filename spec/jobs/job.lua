-- What the specs of `tensa preprocess` share.
local assert = require "luassert"
local scratch = require "spec.files.scratch"

local job = {}

-- The input "7" gives the row {7, 49}, so that a row shows where it came from.
job.SQUARES = [[
return function(path)
  local n = math.tointeger(tonumber(path)) or error("not a number", 0)
  return tensa.tensor { n, n * n }
end]]

function job.numbers(count)
  local lines = {}
  for number = 1, count do
    lines[number] = number .. "\n"
  end
  return table.concat(lines)
end

-- A command that runs s.lua over list.txt.
function job.command(...)
  return scratch.command("preprocess", "--script", "s.lua", "--list", "list.txt", ...)
end

-- Reads a folder as docs/jobs.md describes it, with none of tensa's code: a line for each input.
function job.read(at, folder)
  return at:python(("folder = %q\n"):format(folder) .. [=[
def load(name):
    data = open(f"{folder}/{name}", "rb").read()
    start = 8 + int.from_bytes(data[:8], "little")
    for key, entry in sorted(json.loads(data[8:start]).items()):
        if key != "__metadata__":
            dtype = {"I64": "i8", "F32": "f4", "F16": "f2", "U8": "u1"}[entry["dtype"]]
            begin, end = entry["data_offsets"]
            yield key, np.frombuffer(data[start + begin:start + end], dtype).reshape(entry["shape"])
header, *records = map(json.loads, open(f"{folder}/manifest.jsonl", encoding="utf-8"))
assert header == json.load(open(f"{folder}/job.json")) and header["inputs"] == len(records)
for r in records:
    rows = [f"{k}={t[r['row'] - 1].tolist()}" for k, t in load(r["file"])] if "row" in r else []
    print(r["input"], *rows or ["!" + r["error"]])
]=])
end

function job.succeeds(output, errors, status)
  assert.equal(0, status, errors)
  return output, errors
end

function job.fails(wanted_status, text, _, errors, status)
  assert.matches(text, errors, 1, true)
  assert.equal(wanted_status, status, errors)
end

return job
