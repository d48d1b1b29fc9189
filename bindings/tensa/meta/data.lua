---@meta
-- Data

--- A list, a tensor's rows, an iterator, or what `data.tar` returns.
---@alias tensa.data.Source any[]|tensa.Tensor|tensa.data.Shards|fun(): any

--- `"pad"` fills with zeros at the end of each axis, or as in `{"pad", value = -1, side = "left"}`.
---@alias tensa.data.Collate "stack"|"pad"|"concat"|table

---@class tensa.data.MapOptions
---@field workers? integer `tensa.threads()` by default; 0 runs the function in this state
---@field seed? integer 0 by default

---@class tensa.data.LoaderOptions
---@field batch_size? integer 1 by default
---@field shuffle? boolean
---@field seed? integer 0 by default
---@field drop_last? boolean leaves out a last batch that is short
---@field collate? table<string, tensa.data.Collate>|tensa.data.Collate `"stack"` by default
---@field workers? integer `tensa.threads()` by default; 0 runs the function in this state
---@field device? tensa.Device where the batches go

---@class tensa.data.File
---@field path string
---@field class string its folder's name
---@field label integer the class's number, from 0

--- Samples with a `key`, and each file's bytes under its extension. A `for` loop goes through them.
---@alias tensa.data.Shards fun(): table<string, string>?

--- Runs your own function on every core.
---@class tensa.data
local data = {}

--- The list of `f(item, random)`, in order. `f` and what it captures are copied to each worker, but
--- tensors are shared.
--- ```lua
--- local weights = tensa.tensor { 1, 10, 100 }
--- local sums = data.map({ 1, 2, 3 }, function(n) return (weights * n):sum() end)
--- print(table.concat(sums, " ")) --> 111 222 333
--- ```
---@param items tensa.data.Source
---@param f fun(item: any, random: tensa.Generator): any
---@param options? tensa.data.MapOptions
---@return any[]
function data.map(items, f, options) end

--- Batches of what `f` returns: a tensor, or a table of tensors, numbers and strings by name.
--- ```lua
--- local function count_to(n) return { ids = tensa.range(1, n), length = n } end
--- local loader = data.loader({ 1, 3 }, count_to, { batch_size = 2, collate = { ids = "pad" } })
--- for batch in loader:epoch() do print(batch.ids) end
--- --> {{1, 0, 0},
--- -->  {1, 2, 3}}
--- --> {2, 3} int64 on cpu
--- ```
---@param items tensa.data.Source
---@param f fun(item: any, random: tensa.Generator): tensa.Tensor|table
---@param options? tensa.data.LoaderOptions
---@return tensa.data.Loader
function data.loader(items, f, options) end

--- The files under class folders, labelled as by torchvision's `ImageFolder`, and then the classes.
--- ```lua
--- os.execute "mkdir -p pets/cat pets/dog"
--- image.save("pets/dog/rex.png", tensa.zeros({ 2, 2, 3 }, "uint8"))
--- local file = data.folder "pets"[1]
--- print(file.path .. " " .. file.class .. " " .. file.label) --> pets/dog/rex.png dog 1
--- ```
---@param path string
---@param options? { extensions?: string[] } by default, the media files, or all if there are none
---@return tensa.data.File[]
---@return string[]
function data.folder(path, options) end

--- The samples of WebDataset shards. `"train-{000..127}.tar"` stands for 128 paths.
--- ```lua
--- os.execute "printf 7 >a.cls && tar cf shard.tar a.cls"
--- for sample in data.tar "shard.tar" do print(sample.key .. " " .. sample.cls) end --> a 7
--- ```
---@param paths string|string[]
---@return tensa.data.Shards
function data.tar(paths) end

--- What `data.loader` returns. `#loader` is the number of batches in an epoch.
---@class tensa.data.Loader
local loader = {}

--- Iterates over the batches, and works ahead meanwhile. `number` decides the order and the random
--- numbers; by default it is the one after the last.
--- ```lua
--- local loader = data.loader({ 1, 2, 3, 4, 5 }, function(n) return tensa.tensor(n) end,
---   { batch_size = 3 })
--- for batch in loader:epoch(1) do print(batch:sum()) end
--- --> 6
--- --> 9
--- ```
---@param number? integer
---@return fun(): any
function loader:epoch(number) end

--- Stops the workers. Leaving a `for` loop does that too, as does `<close>`.
--- ```lua
--- local loader = data.loader({ 1 }, function(n) return { n = n } end)
--- loader:close()
--- print((pcall(loader.epoch, loader))) --> false
--- ```
function loader:close() end
