--- Cuts an image into tiles, which a model takes as images, or into patches, which are its tokens.
local errors = require "tensa.internal.errors"
local sizes = require "tensa.internal.preprocess.image.sizes"
local steps = require "tensa.internal.preprocess.image.steps"
local tensa = require "tensa"

local cutting = {}

--- Row by row. The last of a row or a column may be smaller.
---@param img tensa.Tensor
---@param height integer
---@param width integer
---@return tensa.Tensor[] views
function cutting.tiles(img, height, width)
  local tiles, rows, columns = {}, table.unpack(img.shape)
  for top = 0, rows - 1, height do
    for left = 0, columns - 1, width do
      tiles[#tiles + 1] = img:slice({ top + 1, math.min(top + height, rows) },
        { left + 1, math.min(left + width, columns) })
    end
  end
  return tiles
end

--- Stretches an image to fill a grid.
---@param img tensa.Tensor
---@param grid tensa.internal.Grid
---@param tile { height: integer, width: integer }
---@param resize tensa.internal.Resizer
---@return tensa.Tensor[]
function cutting.over_grid(img, grid, tile, resize)
  return cutting.tiles(resize(img, grid.rows * tile.height, grid.columns * tile.width), tile.height,
    tile.width)
end

--- Puts an image in the corner of a black grid. It is not enlarged beyond one tile.
---@param img tensa.Tensor
---@param grid tensa.internal.Grid
---@param side integer
---@param resize tensa.internal.Resizer
---@param fills? boolean enlarges it as far as the grid allows
---@return tensa.Tensor[]
function cutting.from_corner(img, grid, side, resize, fills)
  local canvas, bounds = { grid.rows * side, grid.columns * side }, {}
  for axis, length in ipairs(canvas) do
    bounds[axis] = fills and length or math.min(math.max(img.shape[axis], side), length)
  end
  local height, width =
    sizes.at_least(1, sizes.touching(math.floor, bounds, img.shape[1], img.shape[2]))
  img = resize(img, height, width, steps.in_corner(canvas[1], canvas[2]))
  return cutting.tiles(img, side, side)
end

---@param tiles tensa.Tensor[] of one size
---@param normalize? tensa.internal.Normalizer
---@return tensa.Tensor `{count, 3, height, width}`
function cutting.stack(tiles, normalize)
  local planes = {}
  for at, tile in ipairs(tiles) do
    planes[at] = steps.planes(tile)
  end
  local stacked = tensa.stack(planes, 1)
  return normalize and normalize(stacked) or stacked
end

--- `order` spells a patch's axes: y and x, with the channel first or after them, and perhaps
--- time, along which the image repeats `frames` times.
--- With `merge`, the patches come in blocks of that many down and across.
---@alias tensa.internal.Patching
---| { height: integer, width?: integer, order: string, merge?: integer, frames?: integer }

--- Only moves the image's own elements, which are usually still bytes.
---@param img tensa.Tensor
---@param how tensa.internal.Patching
---@return tensa.Tensor patches `{count, ...}`, with the axes of `order` but for time
---@return integer rows
---@return integer columns
function cutting.patches(img, how)
  local height, width, merge = how.height, how.width or how.height, how.merge or 1
  local rows, columns = table.unpack(img.shape)
  if rows % (height * merge) ~= 0 or columns % (width * merge) ~= 0 then
    errors.fail("an image of %d x %d cannot be cut into parts of %d x %d", rows, columns,
      height * merge, width * merge)
  end
  local down, across = rows // (height * merge), columns // (width * merge)
  local patches = img:reshape(down, merge, height, across, merge, width, 3)
    :permute(1, 4, 2, 5, 3, 6, 7):reshape(-1, height, width, 3)
  -- Two copies, each with long runs, take less than half as long as one with short runs.
  patches = how.order:find "^c" and patches:permute(1, 4, 2, 3):clone() or patches
  return patches, down * merge, across * merge
end

--- Repeats patches through time, normalises them, and makes each a row.
---@param patches tensa.Tensor
---@param how tensa.internal.Patching
---@param normalize tensa.internal.Normalizer
---@return tensa.Tensor `{count, values}`
function cutting.flatten(patches, how, normalize)
  local time = how.order:find "t"
  if time then
    local shape = patches.shape
    table.insert(shape, time + 1, how.frames)
    patches = patches:expand_dims(time + 1):broadcast_to(shape)
  end
  return normalize(patches, #how.order - how.order:find "c"):flatten(2, -1)
end

return cutting
