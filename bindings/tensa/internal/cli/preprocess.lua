local errors = require "tensa.internal.errors"
local formats = require "tensa.internal.files.formats"
local input = require "tensa.internal.cli.input"
local types = require "tensa.internal.types"

local SOME_INPUTS_FAILED = 3

local function parse_shard(text)
  local index, count = text:match "^(%d+)/(%d+)$"
  index, count = math.tointeger(tonumber(index or "")), math.tointeger(tonumber(count or ""))
  if index and count and index >= 1 and index <= count then
    return { index = index, count = count }
  end
  return nil, "--shard must be I/N with I from 1 to N, got " .. errors.show(text)
end

local function parse_device(text)
  local ok, result = pcall(types.device_id, text)
  if ok then
    return result
  end
  return nil, "--device: " .. result
end

local function parse_seconds(text)
  local seconds = tonumber(text)
  if seconds and seconds > 0 then
    return seconds
  end
  return nil, "--timeout must be a positive number of seconds, got " .. errors.show(text)
end

local function declare(parser)
  parser:argument("INPUT", "Files, tar shards, and folders to search."):args "*":target "inputs"
  parser:option("-o --output", "A .npy, .npz or .safetensors file, or else a folder.")
    :argname "OUT":count(1)
  parser:mutex(
    parser:option("--config", "A preprocessor_config.json or tokenizer.json, or its folder.")
      :argname "PATH",
    parser:option("--preset", "imagenet, yolo or caffe."):argname "NAME",
    parser:option("--script", "Lua that returns a function from a path to tensors."):argname "FILE")
  parser:option("--list", "Take inputs from a file, one on each line; - is standard input.")
    :argname "FILE":count "*"
  parser:option("--device", "Where to compute.", "cpu"):argname "DEVICE":convert(parse_device)
  parser:option("--require", "Run this Lua file or module first, to register a family.")
    :argname "FILE":count "*"
  parser:option("--family", "The family to use, instead of the config's own."):argname "NAME"
  parser:option("--backend", "Whose images to match: pil, pil13 or torchvision."):argname "NAME"
  parser:option("--long", "For audio beyond the model's window: keep, chunk or truncate.")
    :argname "WHAT"
  input.declare_count(parser, "--frames", "Take this many frames from each video (default: all).")
  parser:option("--field", "Tokenize this field of JSON Lines."):argname "NAME"
  input.declare_count(parser, "--max-length", "Cut a text to this many tokens.")
  parser:flag("--no-exif", "Do not turn photos upright.")
  input.declare_count(parser, "--max-pixels", "Fail an image with more pixels than this.")
  parser:option("--timeout", "Fail an input that takes longer than this."):argname "SECONDS"
    :convert(parse_seconds)
  input.declare_dtype(parser)
  input.declare_count(parser, "--jobs", "How many cores to use (default: all).")
  input.declare_count(parser, "--batch-size", "Inputs in a batch (default: 32, or 1024 lines).")
  parser:option("--shard", "Do only the Ith of N shares of the batches, counting from 1.")
    :argname "I/N":convert(parse_shard)
end

local function is_one_file(output)
  local format = formats.find(output)
  return format ~= nil and not format.is_sharded
end

local function find_misuse(options)
  if not (options.config or options.preset or options.script) then
    return "one of --config, --preset and --script is required"
  elseif #options.inputs + #options.list == 0 then
    return "give files or folders, or --list"
  elseif not options.config and (options.family or options.backend or options.long
      or options.require[1]) then
    return "--family, --backend, --long and --require go with --config"
  elseif not options.config and (options.field or options.max_length or options.frames) then
    return "--field, --max-length and --frames go with --config"
  elseif options.script and (options.max_pixels or options.no_exif) then
    return "--max-pixels and --no-exif are for processors; a script gives them to image.load"
  elseif options.shard and is_one_file(options.output) then
    return "--shard needs a folder as the output, got " .. errors.show(options.output)
  end
end

local function run(options)
  local failed = require "tensa.internal.jobs" (options, is_one_file(options.output))
  return failed > 0 and SOME_INPUTS_FAILED or nil
end

---@type tensa.cli.Command
return {
  summary = "Turn images, audio or text into a model's input tensors.",
  usage = "(--config PATH | --preset NAME | --script FILE) INPUT... -o OUT [OPTION...]",
  declare = declare,
  find_misuse = find_misuse,
  run = run,
}
