--- Finds a model's tokenizer.json, and reads what transformers keeps beside it.
local checks = require "tensa.internal.checks"
local errors = require "tensa.internal.errors"
local features = require "tensa.internal.features"
local json = require "tensa.internal.files.json"
local model_files = require "tensa.internal.model_files"

local load = {}

local MOST_BYTES = 1 << 28

-- Where a class of transformers differs from the plain one: what its name has before "Tokenizer".
local GIVES_TYPE_IDS = {
  Bert = true, ConvBert = true, Deberta = true, DebertaV2 = true, DPRContextEncoder = true,
  DPRQuestionEncoder = true, Electra = true, FNet = true, LayoutLM = true, MobileBert = true,
  SqueezeBert = true,
}
local PADS_LEFT = { CodeLlama = true, Cohere = true, Gemma = true, Llama = true, XLNet = true }

---@param path string
---@return table
local function read_config(path)
  local text = model_files.read(path, "a config", MOST_BYTES)
  local config = text and errors.within(path, json.decode, text) or {}
  checks.expect(type(config) == "table", path, "a JSON object", config)
  return config
end

--- A special token is a string, or an object with a "content".
---@param token any
---@return any
local function content_of(token)
  return type(token) == "table" and token.content or token
end

--- As JSON, in the order of their ids.
---@param by_id any
---@return string|nil
local function listed_tokens(by_id)
  local ids, tokens = {}, {}
  for id in pairs(type(by_id) == "table" and by_id or {}) do
    ids[#ids + 1] = tonumber(id) and id or nil
  end
  table.sort(ids, function(a, b) return tonumber(a) < tonumber(b) end)
  for position, id in ipairs(ids) do
    tokens[position] = by_id[id]
  end
  return tokens[1] and json.encode(tokens)
end

---@param config table
---@param family string|nil
---@return boolean|nil gives nil if only the tokenizer's template can tell
local function gives_type_ids(config, family)
  if type(config.model_input_names) ~= "table" then
    return family and GIVES_TYPE_IDS[family] == true
  end
  for _, name in ipairs(config.model_input_names) do
    if name == "token_type_ids" then
      return true
    end
  end
  return false
end

--- The fields of a tokenizer_config, in core/text/tokenizer.h.
---@param folder string empty, or ending in a slash
---@return table
local function read_settings(folder)
  local config = read_config(folder .. "tokenizer_config.json")
  local special = read_config(folder .. "special_tokens_map.json")
  local class = config.tokenizer_class
  local family = type(class) == "string" and class:gsub("Tokenizer.*", "") or nil
  return {
    added_tokens = listed_tokens(config.added_tokens_decoder),
    pad_token = content_of(config.pad_token or special.pad_token),
    end_token = content_of(config.eos_token or special.eos_token),
    pads_left = (config.padding_side or PADS_LEFT[family] and "left") == "left",
    cuts_left = config.truncation_side == "left",
    type_ids = gives_type_ids(config, family),
  }
end

--- Also returns what it was made from: the text of the tokenizer.json, and the settings.
---@param path any of the file or of its folder
---@return tensa.Tokenizer, string, table
function load.with_sources(path)
  checks.expect(type(path) == "string" and not path:find "\0", "the path", "a string", path)
  local compiled = features.load "tokenizer"
  local text, is_folder = model_files.read(path, "a tokenizer", MOST_BYTES)
  if is_folder then
    path = path:gsub("/*$", "/tokenizer.json", 1)
    text = model_files.read(path, "a tokenizer", MOST_BYTES)
  end
  if not text then
    errors.fail("%s: no such file%s", path,
      is_folder and "; transformers writes one with save_pretrained" or "")
  end
  local settings = read_settings(path:match "^.*/" or "")
  return errors.within(path, compiled.load, text, settings), text --[[@as string]], settings
end

---@param path any
---@return tensa.Tokenizer
function load.tokenizer(path, ...)
  if select("#", ...) > 0 then
    errors.fail "takes only a path"
  end
  return (load.with_sources(path))
end

return load
