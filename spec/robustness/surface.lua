-- Everything that a script can call, found at run time so that new functions are included.
local examples = require "spec.robustness.examples"
local lfs = require "lfs"
local models = require "spec.onnx.models"
local scratch = require "spec.robustness.scratch"

local surface = {}

-- Metatables are hidden, so metamethods are reached as scripts reach them.
local OPERATORS = { "-a", "~a", "#a", "a[b]", "a(b, c)", "tostring(a)", "pairs(a)" }
for operator in ("+ - * / // % ^ & | ~ << >> .. == < <="):gmatch "%S+" do
  table.insert(OPERATORS, "a " .. operator .. " b")
end
local STATEMENTS = { "a[b] = c", "local _ <close> = a" }

local PUBLIC_OBJECTS = { "tokenizer", "generator", "reader", "writer" }
local INTERNAL_OBJECTS = { "input", "output", "archive", "digest", "editor" }

-- Their job is to start threads, or to handle signals.
local LEFT_OUT = {
  ["workers.new_pool"] = true,
  ["console.catch_interrupts"] = true,
  ["system.die_on_interrupt"] = true,
}

function surface.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function modules()
  local tensa, image, audio = require "tensa", require "tensa.image", require "tensa.audio"
  local public = { tensa = tensa, tf = tensa.tf, image = image, audio = audio }
  public["tensa.json"] = tensa.json
  public.augment = require "tensa.augment"
  public.video = require "tensa.video"
  public.data = require "tensa.data"
  public.preprocess = require "tensa.preprocess"
  public["tensa.onnx"] = models.can_run and require "tensa.onnx" or nil
  public.text = require "tensa.text"
  public.linalg, public.fft = tensa.linalg, tensa.fft
  local internal = {}
  for file in lfs.dir(package.searchpath("tensa.internal.core", package.cpath):match "(.*)/") do
    local name = not file:find "^lib" and file:match "^(.*)%.so$"
    if name then
      local module = require("tensa.internal." .. name)
      internal[name] = type(module) == "table" and module or { [""] = module }
    end
  end
  return public, internal
end

-- An object either has a table of methods, or lists them when asked for another.
local function methods_of(object)
  local index, methods = debug.getmetatable(object).__index, {}
  if type(index) == "table" then return index end
  for word in select(2, pcall(index, object, "?")):gmatch "[%w_]+" do
    local found, method = pcall(index, object, word)
    methods[word] = found and method or nil
  end
  assert(next(methods), "no methods were found")
  return methods
end

local function functions(words)
  local found, seen = {}, {}
  local function add(prefix, members, is_internal)
    for _, key in ipairs(surface.sorted_keys(members)) do
      local name, call = prefix .. key, members[key]
      if type(call) == "function" and not seen[call] and not LEFT_OUT[name] then
        seen[call] = true
        found[#found + 1] = { name = name, call = call, is_internal = is_internal }
      end
    end
  end
  for group, by_name in ipairs { modules() } do
    for _, name in ipairs(surface.sorted_keys(by_name)) do
      add(name .. ".", by_name[name], group > 1)
    end
  end
  for _, word in ipairs(PUBLIC_OBJECTS) do add(word .. ":", methods_of(words[word]), false) end
  for _, word in ipairs(INTERNAL_OBJECTS) do add(word .. ":", methods_of(words[word]), true) end
  local function add_code(code, lead)
    add("", { [code] = load("local a, b, c = ... " .. lead .. code) })
  end
  for _, code in ipairs(OPERATORS) do add_code(code, "return ") end
  for _, code in ipairs(STATEMENTS) do add_code(code, "") end
  return found
end

local function compile(source, words)
  return { source = source, arguments = assert(load("return " .. source, "=example", "t", words)) }
end

local function guess_examples(target, words)
  local object, accepted = target.name:match "^(%w+):", {}
  for _, source in ipairs(object and { object } or examples.GUESSES) do
    local example = compile(source, words)
    if pcall(target.call, example.arguments()) then accepted[#accepted + 1] = example end
  end
  return accepted
end

-- A list of { name, call, is_internal, examples = { { source, arguments } } }, for the functions
-- whose names `is_wanted` accepts.
function surface.targets(words, is_wanted)
  local targets, exists = {}, {}
  for _, target in ipairs(functions(words)) do
    exists[target.name] = true
    if is_wanted(target.name) then
      local sources = examples.listed[target.name]
      target.examples = sources and {} or guess_examples(target, words)
      for at, source in ipairs(sources or {}) do target.examples[at] = compile(source, words) end
      targets[#targets + 1] = target
    end
  end
  for name in pairs(examples.listed) do assert(exists[name], name .. " was not found") end
  collectgarbage()
  scratch.take_new_files()
  return targets
end

local function bytes_of(t)
  return t.dtype == "string" and table.concat(t:flatten():to_table(), "\0") or t:to_bytes()
end

-- Equal for equal values. Reads every element, so that a sanitizer sees a view that strays.
function surface.fingerprint(value, depth)
  depth = depth or 0
  if type(value) == "userdata" and getmetatable(value) == "tensa.tensor" then
    local readable, bytes = pcall(bytes_of, value)
    if not readable then return "unreadable" end
    return ("%s {%s} %s"):format(value.dtype, table.concat(value.shape, " "), bytes)
  elseif type(value) == "table" and depth < 4 then
    local entries = {}
    for key, entry in next, value do
      entries[#entries + 1] = surface.fingerprint(key, 4) .. surface.fingerprint(entry, depth + 1)
    end
    table.sort(entries)
    return "{" .. table.concat(entries, ", ") .. "}"
  end
  local is_literal, literal = pcall(string.format, "%q", value)
  return type(value) == "string" and value or is_literal and literal or type(value)
end

return surface
