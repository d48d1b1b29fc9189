local check = require "spec.support.check"
local fixtures = require "spec.media.fixtures"
local preprocess = require "tensa.preprocess"
local signal = require "spec.media.signal"
local tensa = require "tensa"

local function map(list, f)
  local results = {}
  for i, value in ipairs(list) do
    results[i] = f(value)
  end
  return results
end

local function agrees(got, expected, tolerance)
  expected = tensa.tensor(expected, "float64")
  assert.same({ "float32", check.device, expected.shape }, { got.dtype, got.device, got.shape })
  assert.is_true(got:to "cpu":allclose(expected, { rtol = 0, atol = tolerance }))
end

describe("the speech processors", function()
  local folder
  setup(function() folder = fixtures.make() end)
  teardown(function() folder:remove() end)

  local function run(family, settings, clips, rate, long)
    local path = folder:write("config", "{" .. settings .. "}")
    local options = { family = family, device = check.device, long = long }
    return preprocess.from_config(path, options)(map(clips, tensa.tensor), rate)
  end

  describe("for Whisper", function()
    -- A second at 8 kHz, in 50 frames of 32 samples.
    local SMALL = '"sampling_rate": 8000, "chunk_length": 1, "n_fft": 32, "feature_size": 6'

    local function log_mel(chunk, hop)
      local spectra = signal.spectra(signal.reflected(chunk, 16), signal.window(32, 0.5), hop)
      local loudest = -math.huge
      local levels = map(signal.mel_filters(8000, 32, 6, 0, 8000), function(filter)
        local row = {}
        for frame = 1, #chunk // hop do
          local sum = 0
          for bin, weight in ipairs(filter) do
            sum = sum + weight * (spectra[bin][frame].re ^ 2 + spectra[bin][frame].im ^ 2)
          end
          row[frame] = math.log(math.max(sum, 1e-10), 10)
          loudest = math.max(loudest, row[frame])
        end
        return row
      end)
      return map(levels, function(row)
        return map(row, function(level) return (math.max(level, loudest - 8) + 4) / 4 end)
      end)
    end

    it("can cut to a window, pads to one, and floors each clip by its own loudest band", function()
      local loud = map(signal.noise(970), function(x) return 64 * x end)
      local clips = { signal.noise(8100), loud, signal.noise(7990), { 0.0 } }
      local outputs = run("whisper", SMALL, clips, 8000, "truncate")
      assert.is_nil(outputs.attention_mask)
      agrees(outputs.input_features,
        map(clips, function(clip) return log_mel(signal.padded(clip, 8000, 0), 160) end), 1e-4)
    end)

    it("keeps all of a long clip, with a mask, and goes on in silence beside it", function()
      local long, short = signal.noise(11300), signal.noise(1000)
      local outputs = run("whisper", SMALL, { long, short }, 8000)
      agrees(outputs.input_features,
        { log_mel(long, 160), log_mel(signal.padded(short, 11300, 0), 160) }, 1e-4)
      check.holds(outputs.attention_mask:sum(2):cast "int64", "int64", { 70, 7 })
      assert.is_nil(run("whisper", SMALL, { short }, 8000).attention_mask)
    end)

    it("can give a row for each window", function()
      local long, short = signal.noise(11300), signal.noise(1000)
      local windows = { long, table.move(long, 8001, #long, 1, {}), short }
      agrees(run("whisper", SMALL, { long, short }, 8000, "chunk").input_features,
        map(windows, function(clip) return log_mel(signal.padded(clip, 8000, 0), 160) end), 1e-4)
    end)

    for side, expected in pairs { right = { 1, 1, 0, 0, 0 }, left = { 0, 0, 0, 0, 1 } } do
      it("pads with a value on the " .. side .. ", and masks the frames", function()
        local clip = signal.noise(3000)
        local outputs = run("whisper", SMALL .. (', "padding_side": "%s", '):format(side)
          .. '"hop_length": 1500, "padding_value": 0.5, "return_attention_mask": true',
          { clip }, 8000)
        agrees(outputs.input_features,
          { log_mel(signal.padded(clip, 8000, 0.5, side), 1500) }, 1e-4)
        check.holds(outputs.attention_mask, "int32", { expected })
      end)
    end

    it("defaults to 80 bands of 3,000 frames at 16 kHz", function()
      local features = run("whisper", "", { { 0.0 } }, 16000).input_features
      assert.same({ 1, 80, 3000 }, features.shape)
      assert.is_near(0, (features + 1.5):abs():max(), 1e-6) -- (log10(1e-10) + 4) / 4
    end)
  end)

  describe("for Wav2Vec2", function()
    local clips = { { 1.0, 3.0 }, { 0.5, 0.5, -0.5, -0.5 } }

    it("counts the padding as samples when there is no mask", function()
      local outputs, deviation = run("wav2vec2", "", clips, 16000), math.sqrt(1.5)
      assert.is_nil(outputs.attention_mask)
      agrees(outputs.input_values,
        { { 0, 2 / deviation, -1 / deviation, -1 / deviation }, { 1, 1, -1, -1 } }, 1e-6)
    end)

    it("leaves the padding out when there is a mask", function()
      local settings = '"return_attention_mask": true, "padding_value": 7'
      local outputs = run("wav2vec2", settings, clips, 16000)
      agrees(outputs.input_values, { { -1, 1, 7, 7 }, { 1, 1, -1, -1 } }, 1e-6)
      check.holds(outputs.attention_mask, "int32", { { 1, 1, 0, 0 }, { 1, 1, 1, 1 } })
    end)

    it("keeps near silence small", function()
      local expected = 1e-4 / math.sqrt(1e-8 + 1e-7)
      agrees(run("wav2vec2", "", { { 1e-4, -1e-4 } }, 16000).input_values,
        { { expected, -expected } }, 1e-6)
    end)

    it("only pads when do_normalize is null", function()
      local settings = '"do_normalize": null, "return_attention_mask": true, "padding_side": "left"'
      local outputs = run("wav2vec2", settings, clips, 16000)
      check.holds(outputs.input_values, "float32", { { 0, 0, 1, 3 }, clips[2] })
      check.holds(outputs.attention_mask, "int32", { { 0, 0, 1, 1 }, { 1, 1, 1, 1 } })
    end)
  end)
end)
