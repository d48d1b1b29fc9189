--- Rules for how many rows and columns of tiles an image gets.
local grids = {}

grids.MOST_TILES = 1024

---@alias tensa.internal.Grid { rows: integer, columns: integer }

--- Every grid of `least` to `most` tiles: the smaller first, and then the narrower.
---@param least integer
---@param most integer
---@return tensa.internal.Grid[]
function grids.all(least, most)
  local all = {}
  for count = least, most do
    for columns = 1, count do
      all[#all + 1] = count % columns == 0 and { rows = count // columns, columns = columns } or nil
    end
  end
  return all
end

--- The grids that a config allows.
---@param config tensa.preprocess.Config
---@param least_key string|nil
---@param most_key string
---@return tensa.internal.Grid[]
function grids.of(config, least_key, most_key)
  local most = config:count(most_key, grids.MOST_TILES)
  return grids.all(least_key and config:count(least_key, most) or 1, most)
end

--- The grid whose proportions are closest to the image's. Of several, the largest that the image
--- half fills.
---@param choices tensa.internal.Grid[]
---@param tile_area integer
---@param height integer
---@param width integer
---@return tensa.internal.Grid
function grids.closest(choices, tile_area, height, width)
  local best, least_gap = { rows = 1, columns = 1 }, math.huge
  for _, grid in ipairs(choices) do
    local gap = math.abs(width / height - grid.columns / grid.rows)
    local is_filled = height * width > tile_area * grid.rows * grid.columns / 2
    if gap < least_gap or gap == least_gap and is_filled then
      best, least_gap = grid, gap
    end
  end
  return best
end

--- The grid that enlarges the image least or, if all shrink it, shrinks it least.
---@param choices tensa.internal.Grid[]
---@param side integer of a tile
---@param height integer
---@param width integer
---@param wants_largest? boolean takes the grid that enlarges it most instead
---@return tensa.internal.Grid
function grids.least_scaling(choices, side, height, width, wants_largest)
  local best, best_scale = choices[1], 0
  for _, grid in ipairs(choices) do
    local scale = math.min(grid.rows * side / height, grid.columns * side / width)
    local has_room = best_scale >= 1 and not wants_largest
    if has_room and scale >= 1 and scale < best_scale or not has_room and scale > best_scale then
      best, best_scale = grid, scale
    end
  end
  return best
end

--- Of a list of `{height, width}`, the one that keeps most of the image's pixels, and wastes least.
---@param canvases integer[][]
---@param height integer
---@param width integer
---@return integer[]
function grids.best_canvas(canvases, height, width)
  local best, most_kept = canvases[1], -1
  for _, canvas in ipairs(canvases) do
    local scale = math.min(canvas[1] / height, canvas[2] / width)
    local kept = math.min(math.floor(height * scale) * math.floor(width * scale), height * width)
    if kept > most_kept or kept == most_kept and canvas[1] * canvas[2] < best[1] * best[2] then
      best, most_kept = canvas, kept
    end
  end
  return best
end

return grids
