---@meta
-- JSON

---@class tensa.json.EncodeOptions
---@field order? string[] keys that come first in each object; the rest are sorted by their bytes
---@field indent? integer spaces for each level, up to 16; without it, the text is one line

--- JSON as Python reads and writes it, for the `config.json` beside every model.
---@class tensa.json
local json = {}

--- The value of JSON text. A `null` is `nil`; `Infinity`, `NaN` and huge integers are floats.
--- ```lua
--- local config = tensa.json.decode '{"id2label": {"0": "cat"}, "size": [224, 224]}'
--- print(config.id2label["0"] .. " " .. config.size[1]) --> cat 224
--- ```
---@param text string
---@return any
function json.decode(text) end

--- A value as JSON text. An empty table is `{}`. One from `decode` keeps its `[]` and its nulls.
--- ```lua
--- print(tensa.json.encode({ score = 0.5, box = { 1, 2 } }, { order = { "score" } }))
--- --> {"score":0.5,"box":[1,2]}
--- ```
---@param value any
---@param options? tensa.json.EncodeOptions
---@return string
function json.encode(value, options) end
