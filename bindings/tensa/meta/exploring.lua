---@meta
-- Exploring

---@class tensa
local tensa = {}

--- Prints a function's signature, what it does and an example. It also takes a name, a module, a
--- tensor or another of tensa's objects, and gives an overview without an argument.
--- ```lua
--- tensa.help "revrse"
--- --> Nothing is called "revrse". Try: tensa.reverse, tensa.tf.reverse
--- ```
---@param subject? any
function tensa.help(subject) end

--- A float bin leaves out its `high`, unless it is the last. An integer bin includes it.
---@class tensa.Bin
---@field low number
---@field high number
---@field count integer

--- What `describe` returns. It prints as a short report.
---@class tensa.Description
---@field min? number of the finite elements; nil if there are none
---@field max? number likewise
---@field mean? number likewise
---@field nan_count integer
---@field inf_count integer of both signs
---@field histogram tensa.Bin[] up to 8 bins of equal width, from `min` to `max`

---@class tensa.Methods
local methods = {}

--- The range, mean, NaN count and a small histogram. Complex numbers count by their magnitudes, and
--- booleans as 0 and 1.
--- ```lua
--- local scores = tensa.tensor { 1, 2, 2, 2, 2, 3 }
--- print(scores:describe())
--- --> {6} int64 on cpu
--- --> min 1, max 3, mean 2
--- --> 1  1  ########
--- --> 2  4  ################################
--- --> 3  1  ########
--- print((scores - 2):sqrt():describe().nan_count) --> 1
--- ```
---@param t tensa.Tensor
---@return tensa.Description
function methods.describe(t) end

--- Draws an image or a heat map in the terminal. An image is HWC or CHW with 1, 3 or 4 channels,
--- or a batch of one; a matrix or a vector is a heat map. Without a colour terminal it uses plain
--- characters.
--- ```lua
--- tensa.show(tensa.tensor { { 1, 3, 5 }, { 7, 9, 0 / 0 } })
--- --> ..--++
--- --> ##@@??
--- --> {2, 3} float32: 1 .:-=+*#%@ 9, NaN ?
--- ```
---@param t tensa.Tensor
function methods.show(t) end
