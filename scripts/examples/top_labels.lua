-- Turns a batch of logits into each row's five likeliest labels.
local tensa = require "tensa"

local labels = { "cat", "dog", "fox", "owl", "hen", "bee", "elk" }
local logits = tensa.tensor {
  { 4.0, 2.5, 3.0, -1.0, 0.5, -2.0, 1.0 },
  { -0.5, 0.0, 1.0, 3.5, 3.0, 1.5, -3.0 },
}

-- Positions start at 1, so they index a Lua table as they are.
local chances, positions = logits:softmax(-1):topk(5, -1)
for row, best in ipairs(positions) do
  local ranked = {}
  for rank, position in ipairs(best) do
    ranked[rank] = ("%s %.1f%%"):format(labels[position], 100 * chances[{ row, rank }])
  end
  print(table.concat(ranked, ", "))
end
