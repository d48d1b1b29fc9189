-- Pads sequences of token ids into one batch, with the mask that tells a model which ids are real.
local tensa = require "tensa"

local PAD_ID = 0

---@param sequences integer[][]
---@return tensa.Tensor input_ids
---@return tensa.Tensor attention_mask
local function pad_batch(sequences)
  local longest = 0
  for _, ids in ipairs(sequences) do
    longest = math.max(longest, #ids)
  end
  local input_ids = tensa.full({ #sequences, longest }, PAD_ID, "int64")
  local attention_mask = tensa.zeros({ #sequences, longest }, "int64")
  for row, ids in ipairs(sequences) do
    input_ids[{ row, { 1, #ids } }] = ids
    attention_mask[{ row, { 1, #ids } }] = 1
  end
  return input_ids, attention_mask
end

local input_ids, attention_mask = pad_batch {
  { 101, 7592, 2088, 102 },
  { 101, 102 },
  { 101, 2023, 2003, 2936, 102 },
}
print(input_ids)
print(attention_mask)
