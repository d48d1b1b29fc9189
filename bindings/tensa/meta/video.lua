---@meta
-- Video

--- Without `frames` or `fps`, every frame of the range is taken.
---@class tensa.video.LoadOptions
---@field frames? integer how many to take, evenly spaced
---@field fps? number how many to take for each second
---@field start? number seconds to pass over
---@field duration? number seconds to read; all the rest by default
---@field max_pixels? integer of all the frames together; 500 million by default

--- Video, as tensors of shape `{frames, height, width, 3}`.
---@class tensa.video
local video = {}

--- Reads upright `uint8` frames from a video or an animated GIF, whatever its name says.
--- ```lua
--- local frame = "!\xf9\4\0\50\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0" -- a pixel for half a second
--- local gif = "GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0" .. frame:rep(6) .. ";"
--- assert(io.open("red.gif", "wb")):write(gif):close()
--- local frames, times = video.load("red.gif", { frames = 3 })
--- print(table.concat(frames.shape, " ")) --> 3 1 1 3
--- print(table.concat(times:to_table(), " ")) --> 0.0 1.0 2.0
--- ```
---@param path string
---@param options? tensa.video.LoadOptions
---@return tensa.Tensor frames
---@return tensa.Tensor times `float64` seconds since the video's first frame
function video.load(path, options) end

--- The same as `load`, for a file's content.
--- ```lua
--- local pixel = "GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0;"
--- print(table.concat(video.decode(pixel):flatten():to_table(), " ")) --> 255 0 0
--- ```
---@param bytes string
---@param options? tensa.video.LoadOptions
---@return tensa.Tensor frames
---@return tensa.Tensor times
function video.decode(bytes, options) end
