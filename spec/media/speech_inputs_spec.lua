local fixtures = require "spec.media.fixtures"
local preprocess = require "tensa.preprocess"
local build = require "tensa.internal.preprocess.build"
local signal = require "spec.media.signal"
local tensa = require "tensa"

local raises = fixtures.raises

local WHISPER = '"feature_extractor_type": "WhisperFeatureExtractor"'
local WAV2VEC2 = '"feature_extractor_type": "Wav2Vec2FeatureExtractor"'

describe("a speech processor", function()
  local folder, plain

  local function from(...)
    folder:write("preprocessor_config.json", "{" .. table.concat({ ... }, ", ") .. "}")
    return preprocess.from_config(folder.folder)
  end

  local function wav(name, values, rate)
    return folder:write(name, signal.wav(values, rate or 16000))
  end

  setup(function()
    folder = fixtures.make()
    plain = from(WAV2VEC2, '"do_normalize": false')
  end)
  teardown(function() folder:remove() end)

  it("keeps files and tensors in order", function()
    local inputs, expected = {}, {}
    for i = 1, 50 do
      local values = signal.noise(1 + i * 7 % 20)
      inputs[i] = i % 3 == 0 and tensa.tensor(values, "float64") or wav(i .. ".wav", values)
      expected[i] = signal.padded(values, 20, 0)
    end
    assert.same(expected, plain(inputs, 16000).input_values:to_table())
  end)

  it("resamples files", function()
    local function tone(rate)
      return (tensa.range(0, rate // 10 - 1, 1, "float64") * (2 * math.pi * 440 / rate)):sin()
    end
    local values = plain(wav("tone.wav", tone(44100):to_table(), 44100)).input_values
    assert.same({ 1, 1600 }, values.shape)
    assert.is_true((values[1] - tone(16000)):slice { 200, -200 }:abs():max() < 1e-4)
  end)

  it("needs the right rate, and one channel of floats", function()
    local samples = tensa.ones { 10 }
    raises({ "needs its rate", "16000" }, plain, samples)
    raises({ "16000 Hz", "44100" }, plain, samples, 44100)
    raises({ "the rate", '"16000"' }, plain, samples, "16000")
    raises({ "input 2", "{5, 2}" }, plain, { samples, samples:reshape(5, 2) }, 16000)
    raises({ "input 1", "int16" }, plain, samples:cast "int16", 16000)
    raises({ "input 1", "not empty" }, plain, samples:slice { 1, 0 }, 16000)
    samples:free()
    raises({ "input 1 has been freed" }, plain, samples, 16000)
  end)

  it("names the first bad file", function()
    local good, text = wav("a.wav", { 0.5 }), folder:write("text.wav", "not a sound")
    raises({ text .. ": expected " }, plain, { good, text, folder:path "missing.wav" })
    raises({ "zero byte" }, plain, { good, "zero\0.wav" })
  end)

  it("gives no rows for no inputs", function()
    local masked = '"return_attention_mask": true'
    local outputs = from(WHISPER, masked) {}
    assert.same({ 0, 80, 3000 }, outputs.input_features.shape)
    assert.same({ 0, 3000 }, outputs.attention_mask.shape)
    outputs = from(WAV2VEC2, masked) {}
    assert.same({ 0, 0 }, outputs.input_values.shape)
    assert.same({ 0, 0 }, outputs.attention_mask.shape)
  end)

  it("finds its family from the model's type", function()
    folder:write("config.json", '{"model_type": "hubert"}')
    assert.same({ 1, 3 }, from '"feature_size": 1'(tensa.ones { 3 }, 16000).input_values.shape)
  end)

  it("ignores the settings that transformers works out again", function()
    local stale = '"mel_filters": [[1]], "n_samples": 5, "nb_max_frames": 7, "dither": 0.0'
    assert.equal(build.describe(from(WHISPER)), build.describe(from(WHISPER, stale)))
  end)

  it("names a setting that it cannot follow", function()
    raises({ "dither", "0.1" }, from, WHISPER, '"dither": 0.1')
    raises({ "n_fft", "even" }, from, WHISPER, '"n_fft": 401')
    raises({ "hop_length", "chunk" }, from, WHISPER, '"hop_length": 480001')
    raises({ "sampling_rate", "null" }, from, WHISPER, '"sampling_rate": null')
    raises({ "padding_side", "both" }, from, WHISPER, '"padding_side": "both"')
    raises({ "feature_size", "80" }, from, WAV2VEC2, '"feature_size": 80')
    raises({ "padding_side", "return_attention_mask" }, from, WAV2VEC2,
      '"padding_side": "left", "return_attention_mask": true')
  end)
end)
