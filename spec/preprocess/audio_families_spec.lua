-- scripts/compare/extractors.py recorded the expected values from transformers.
local preprocess = require "tensa.preprocess"
local scratch = require "spec.files.scratch"
local tensa = require "tensa"

local recorded = tensa.json.decode(require "pl.file".read "spec/preprocess/audio_families.json")

local function synthetic(count)
  local at = tensa.range(0, count - 1)
  local noise = ((at * at * 7919 + at * 104729) % 65521):cast "float64" / 65521 - 0.5
  return (0.3 * ((at * at):cast "float64" / 3e4):sin() + 0.1 * noise):cast "float32"
end

describe("an audio family", function()
  local at = scratch.each(before_each, after_each)

  local function from(config, long)
    return preprocess.from_config(at:write("preprocessor_config.json", config), { long = long })
  end

  for _, case in ipairs(recorded.cases) do
    it("equals transformers with " .. case.config, function()
      local outputs = from(case.config)({ synthetic(9001), synthetic(5200) }, case.rate)
      for name in pairs(outputs) do assert.truthy(case.outputs[name], name) end
      for name, expected in pairs(case.outputs) do
        assert.equal(expected.dtype, outputs[name].dtype)
        assert.same(expected.shape, outputs[name].shape)
        local values = outputs[name]:cast "float64":flatten()
        local sampled = values:take(tensa.range(0, #expected.values - 1) * 1000003 % #values + 1, 1)
        assert.is_true(sampled:allclose(expected.values, { atol = case.tolerance }), name)
        assert.is_near(expected.mean, values:mean(), case.tolerance)
      end
    end)
  end

  -- Each has a window of one second, and is given two and a half.
  for class, model in pairs {
    AST = { '"max_length": 98', "input_values", axis = 2, frames = 248, window = 15920 },
    Clap = {
      '"max_length_s": 1, "truncation": "rand_trunc", "frequency_max": 8000', "input_features",
      axis = 3, frames = 84, window = 16000,
    },
    Clvp = {
      '"default_audio_length": 1', "input_features", axis = 3, frames = 157, window = 16000,
    },
  } do
    it("loses none of a long clip for " .. class .. ", unless it is asked to", function()
      local config = ([[{"feature_extractor_type": "%sFeatureExtractor",
        "sampling_rate": 16000, %s}]]):format(class, model[1])
      local clip, name = synthetic(40000), model[2]
      local kept = from(config)({ clip, synthetic(900) }, 16000)
      assert.equal(model.frames, kept[name].shape[model.axis])
      assert.is_true(kept[name]:isfinite():all() and kept.attention_mask[1]:all())
      local chunks, cut = from(config, "chunk")(clip, 16000)[name], from(config, "truncate")
      assert.equal(3, #chunks)
      assert.is_true(chunks[1]:equal(cut(clip, 16000)[name][1]))
      assert.is_true(chunks[3]:equal(cut(clip:slice { 2 * model.window + 1, -1 }, 16000)[name][1]))
    end)
  end

  for class, least in pairs { SeamlessM4T = 560, Speech2Text = 560, Parakeet = 320 } do
    it("refuses a clip too short for " .. class .. " to standardise", function()
      local process = from(('{"feature_extractor_type": "%sFeatureExtractor"}'):format(class))
      assert.is_true(process(synthetic(least), 16000).input_features:isfinite():all())
      for _, count in ipairs { 1, least - 1 } do
        assert.error_matches(function() process(synthetic(count), 16000) end,
          ("it has %d samples, and two frames need %d"):format(count, least))
      end
    end)
  end

  it("refuses silence for Speech2Text, unless it leaves the variance alone", function()
    local config = '{"feature_extractor_type": "Speech2TextFeatureExtractor", "normalize_vars": %s}'
    assert.error_matches(function() from(config:format(true))(tensa.zeros(4000), 16000) end,
      "as in a silent clip")
    assert.is_true(from(config:format(false))(tensa.zeros(400), 16000).input_features:eq(0):all())
  end)

  it("shrinks a long clip for CLAP's fusion, and takes a window from each third", function()
    local config = '{"feature_extractor_type": "ClapFeatureExtractor", "max_length_s": %d}'
    local clip = synthetic(4 * 48000)
    local views = from(config:format(1))(clip, 48000).input_features[1]
    local whole = from(config:format(4))(clip, 48000).input_features[1][1]
    assert.same({ 4, 101, 64 }, views.shape)
    assert.is_true(views[1][51]:allclose(whole[201], { atol = 1e-3 }))
    for view, first in ipairs { 51, 151, 251 } do
      assert.is_true(views[view + 1]:equal(whole:slice { first, first + 100 }))
    end
  end)
end)
