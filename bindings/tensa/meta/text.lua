---@meta
-- Text

---@class tensa.text.SpecialOption
---@field special? boolean false leaves out special tokens, such as `[CLS]`; true by default

---@class tensa.text.BatchOptions
---@field pairs? tensa.Texts a second text for each row
---@field max_length? integer the most tokens in a row; without it, nothing is cut
---@field stride? integer gives a long text several rows, which overlap by this many tokens
---@field padding_side? "right"|"left" the model's own by default
---@field offsets? boolean adds `offset_mapping`: each token's first and last byte in its text
---@field special? boolean false adds no special tokens; true by default

--- A string, a list of them, or a vector of dtype `string`.
---@alias tensa.Texts string|string[]|tensa.Tensor

--- From text to a model's ids, and back.
---@class tensa.text
local text = {}

--- Loads a Hugging Face `tokenizer.json`, given the file or its folder. Call the result on texts,
--- to get padded `int64` tensors under the names that transformers uses.
--- ```lua
--- local file = assert(io.open("words.json", "w"))
--- file:write [[{"pre_tokenizer": {"type": "Whitespace"},
---   "model": {"type": "WordLevel", "vocab": {"<pad>": 0, "to": 1, "be": 2}}}]]:close()
--- local tokenizer = text.tokenizer "words.json"
--- local batch = tokenizer({ "to be to be", "be" }, { max_length = 3 })
--- print(table.concat(batch.input_ids[1]:to_table(), " ")) --> 1 2 1
--- print(table.concat(batch.attention_mask[2]:to_table(), " ")) --> 1 0 0
--- ```
---@param path string
---@return tensa.Tokenizer
function text.tokenizer(path) end

--- What `text.tokenizer` returns. Call it as `tokenizer(texts, options)`, with the options of
--- `tensa.text.BatchOptions`, to encode a batch on all cores.
---@class tensa.Tokenizer
---@overload fun(texts: tensa.Texts, options?: tensa.text.BatchOptions): table<string, tensa.Tensor>
local tokenizer = {}

--- The ids of one text, as an `int64` vector.
--- ```lua
--- local file = assert(io.open("merges.json", "w"))
--- file:write [[{"model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}}]]:close()
--- local ids = text.tokenizer("merges.json"):encode "abba"
--- print(table.concat(ids:to_table(), " ")) --> 2 1 0
--- ```
---@param s string
---@param options? tensa.text.SpecialOption
---@return tensa.Tensor
function tokenizer:encode(s, options) end

--- The text of a list or a vector of ids. A matrix gives a list, with a text for each row.
--- ```lua
--- local file = assert(io.open("fused.json", "w"))
--- file:write [[{"decoder": {"type": "Fuse"}, "model": {"vocab": {"a": 0, "b": 1}}}]]:close()
--- print(text.tokenizer("fused.json"):decode { 0, 1, 1, 0 }) --> abba
--- ```
---@param ids tensa.Tensor|integer[]|integer[][]|integer
---@param options? tensa.text.SpecialOption
---@return string|string[]
function tokenizer:decode(ids, options) end
