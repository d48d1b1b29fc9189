-- Prints the lines of a text file that are nearest in meaning to a query.
-- Usage: semantic_search.lua MODEL_FOLDER TEXT_FILE QUERY [EMBEDDINGS.npy]
-- The folder is that of Xenova/all-MiniLM-L6-v2, with its tokenizer.json and onnx/model.onnx.
local data = require "tensa.data"
local onnx = require "tensa.onnx"
local tensa = require "tensa"
local text = require "tensa.text"

local folder, path, query, saved = table.unpack(arg)
if not query then
  io.stderr:write "usage: semantic_search.lua MODEL_FOLDER TEXT_FILE QUERY [EMBEDDINGS.npy]\n"
  os.exit(2)
end

local tokenizer = text.tokenizer(folder)
local model <close> = onnx.load(folder .. "/onnx/model.onnx", { threads = 1 })

--- The mean of the tokens' vectors, at unit length. The model was trained on up to 256 tokens.
---@param sentence string
---@return tensa.Tensor
local function embed(sentence)
  local tokens = model(tokenizer({ sentence }, { max_length = 256 })).last_hidden_state
  local mean = tokens[1]:mean(1)
  return mean / mean:norm()
end

local lines = {}
for line in io.lines(path) do
  lines[#lines + 1] = line:find "%S" and line:gsub("^\u{FEFF}", ""):gsub("\r$", "") or nil
end
assert(#lines > 0, path .. " has no text")

local embeddings = tensa.stack(data.map(lines, embed)) -- on every core, with one copy of the model
if saved then tensa.save(saved, embeddings) end

local scores, positions = embeddings:matmul(embed(query)):topk(math.min(3, #lines))
for rank, position in ipairs(positions) do
  print(("%.3f  %s"):format(scores[rank], lines[position]))
end
