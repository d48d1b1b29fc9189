---@meta
-- Preprocessing

---@class tensa.preprocess.PresetOptions
---@field device? tensa.Device where the results go; the CPU by default

---@class tensa.preprocess.ConfigOptions
---@field family? string such as `"clip"`, instead of the one that the config names
---@field device? tensa.Device where the results go; the CPU by default

--- A path, a tensor or a list of them.
---@alias tensa.Inputs string|tensa.Tensor|(string|tensa.Tensor)[]

--- Call it on a path, a tensor or a list of them, to get batched tensors under the names that
--- transformers uses. Audio tensors need their rate.
--- ```lua
--- local processor = preprocess.preset "yolo"
--- local img = tensa.zeros({ 48, 64, 3 }, "uint8")
--- local batch = processor { img, img }.pixel_values
--- print(table.concat(batch.shape, " ")) --> 2 3 640 640
--- ```
---@alias tensa.Processor fun(inputs: tensa.Inputs, rate?: integer): table<string, tensa.Tensor>

--- Turns files and tensors into what a model was trained on.
---@class tensa.preprocess
local preprocess = {}

--- Follows a Hugging Face `preprocessor_config.json`, given the file or its folder.
--- ```lua
--- local file = assert(io.open("tiny-vit.json", "w"))
--- file:write [[{"image_processor_type": "ViTImageProcessor", "size": 32}]]:close()
--- local vit = preprocess.from_config "tiny-vit.json"
--- local batch = vit(tensa.zeros({ 48, 64, 3 }, "uint8")).pixel_values
--- print(table.concat(batch.shape, " ")) --> 1 3 32 32
--- ```
---@param path string
---@param options? tensa.preprocess.ConfigOptions
---@return tensa.Processor
function preprocess.from_config(path, options) end

--- A processor for a pipeline that has no config file.
--- ```lua
--- local imagenet = preprocess.preset "imagenet"
--- local batch = imagenet(tensa.zeros({ 48, 64, 3 }, "uint8")).pixel_values
--- print(table.concat(batch.shape, " ")) --> 1 3 224 224
--- ```
---@param name "imagenet"|"yolo"|"caffe"
---@param options? tensa.preprocess.PresetOptions
---@return tensa.Processor
function preprocess.preset(name, options) end
