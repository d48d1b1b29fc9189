---@meta
-- Preprocessing

---@class tensa.preprocess.PresetOptions
---@field device? tensa.Device where the work is done and the results go; the CPU by default
---@field exif? boolean `false` keeps a photo's stored orientation, as transformers does
---@field max_pixels? integer a larger image is refused, as by `image.load`

---@class tensa.preprocess.ConfigOptions: tensa.preprocess.PresetOptions
---@field family? string such as `"clip"`, instead of the one that the config names
---@field backend? "pil"|"pil13"|"torchvision" whose images to match; `"pil"` if the class has it
---@field long? "keep"|"chunk"|"truncate" for audio beyond the model's window; `"keep"` by default
---@field frames? integer how many to take from a video file, as by `video.load`; all by default
---@field fps? number or how many for each second
---@field independent? boolean no row depends on the others in its batch, as in a job

--- The options of `from_config`, with their defaults filled in.
---@class tensa.preprocess.RecipeOptions: tensa.preprocess.ConfigOptions
---@field device tensa.Device

--- How a family makes a batch.
---@class tensa.preprocess.Pipeline
---@field sample fun(input: tensa.Tensor): table the outputs for one image or clip, by name
---@field collate? table<string, tensa.data.Collate> `"stack"` by default
---@field finish? fun(batch: table): table a last step, on the collated outputs
---@field media? "image"|"audio"|"video" `"image"` by default
---@field mode? "rgb"|"rgba" of the images; `"rgb"` by default
---@field resize? tensa.image.ResizeOptions done before `sample`, as by `image.load`
---@field rate? integer of the clips; required for audio
---@field settings? table plain data that tells one job from another; the config by default

--- Returns a pipeline, or just its `sample`.
---@alias tensa.preprocess.Recipe
---| fun(config: tensa.preprocess.Config, options: tensa.preprocess.RecipeOptions): table|function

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

--- Adds a family, for the configs whose class is `name` and then `ImageProcessor` or
--- `FeatureExtractor`. Case and underscores do not matter.
--- ```lua
--- preprocess.register("thumb", function(config)
---   local size = { height = config:count "side", width = config:count "side" }
---   return function(img) return { pixel_values = image.resize(img, size) } end
--- end)
--- local file = assert(io.open("thumb.json", "w"))
--- file:write [[{"image_processor_type": "ThumbImageProcessor", "side": 8}]]:close()
--- local batch = preprocess.from_config "thumb.json" (tensa.zeros({ 48, 64, 3 }, "uint8"))
--- print(table.concat(batch.pixel_values.shape, " ")) --> 1 8 8 3
--- ```
---@param name string
---@param recipe tensa.preprocess.Recipe
function preprocess.register(name, recipe) end
