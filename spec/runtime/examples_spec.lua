local process = require "spec.support.process"

-- The expected numbers are NumPy's.

local function check_output(script, lines)
  assert.equal(table.concat(lines, "\n") .. "\n", process.lua { "scripts/examples/" .. script })
end

describe("the example that", function()
  it("pads token ids gives the batch and its mask", function()
    check_output("pad_tokens.lua", {
      "{{ 101, 7592, 2088,  102,    0},",
      " { 101,  102,    0,    0,    0},",
      " { 101, 2023, 2003, 2936,  102}}",
      "{3, 5} int64 on cpu",
      "{{1, 1, 1, 1, 0},",
      " {1, 1, 0, 0, 0},",
      " {1, 1, 1, 1, 1}}",
      "{3, 5} int64 on cpu",
    })
  end)

  it("standardises features gives their scores and correlations", function()
    check_output("standardise_features.lua", {
      "{{-1.2649, -1.2279,  0.6286},",
      " {-0.6325, -0.3508, -0.7683},",
      " { 0.0000, -0.3508,  1.3270},",
      " { 0.6325,  0.5262, -0.0698},",
      " { 1.2649,  1.4033, -1.1175}}",
      "{5, 3} float64 on cpu",
      "{{ 1.0000,  0.9707, -0.4417},",
      " { 0.9707,  1.0000, -0.6432},",
      " {-0.4417, -0.6432,  1.0000}}",
      "{3, 3} float64 on cpu",
    })
  end)

  it("fits prices gives the components' share, the weights and the error", function()
    check_output("fit_prices.lua", {
      "2 components hold 82.2% of the variance",
      "area     87.2",
      "rooms    -1.3",
      "age     -21.3",
      "centre  366.9",
      "north   280.0",
      "south   278.5",
      "error     9.3",
    })
  end)

  it("ranks logits gives five labels for each row", function()
    check_output("top_labels.lua", {
      "cat 59.5%, fox 21.9%, dog 13.3%, elk 3.0%, hen 1.8%",
      "owl 53.4%, hen 32.4%, bee 7.2%, fox 4.4%, dog 1.6%",
    })
  end)
end)
