local audio = require "tensa.audio"
local check = require "spec.support.check"
local signal = require "spec.media.signal"
local tensa = require "tensa"

local function agrees(samples, options, expected)
  local spectra = audio.stft(samples, options)
  assert.same({ "complex64", check.device, { #expected, #expected[1] }, true },
    { spectra.dtype, spectra.device, spectra.shape, spectra:is_contiguous() })
  local error_size = (spectra:to "cpu" - tensa.tensor(expected, "complex128")):abs():max()
  local largest = tensa.tensor(expected, "complex128"):abs():max()
  assert.is_true(error_size <= 5e-6 * largest, tostring(error_size)) -- the manual's bound
end

describe("audio.stft", function()
  for _, case in ipairs {
    { n_fft = 400, hop_length = 160, count = 320 },
    { n_fft = 32, hop_length = 8, count = 100 },
    { n_fft = 15, hop_length = 4, count = 60 },
    { n_fft = 37, hop_length = 50, count = 151 },
    { n_fft = 2, hop_length = 1, count = 5 },
    { n_fft = 6, hop_length = 1, count = 700 }, -- several tasks
    { n_fft = 5, hop_length = 1, count = 512 },
    { n_fft = 32, hop_length = 2, count = 3 }, -- reflects many times
  } do
    local length, hop = case.n_fft, case.hop_length
    it(("takes frames of %d every %d from %d samples"):format(length, hop, case.count), function()
      local values = signal.noise(case.count)
      agrees(check.tensor(values), { n_fft = length, hop_length = hop },
        signal.spectra(signal.reflected(values, length // 2), signal.window(length, 0.5), hop))
    end)
  end

  it("defaults to frames of 2048, a quarter of a frame apart", function()
    if check.on_cpu then -- elsewhere, CLBlast would compile for seconds
      assert.same({ 1025, 3 }, audio.stft(check.tensor(signal.noise(1024))).shape)
    end
    assert.same({ 10, 11 }, audio.stft(check.tensor(signal.noise(40)), { n_fft = 18 }).shape)
    agrees(check.tensor { 0.5, -1 }, { n_fft = 1 },
      { { { re = 0.5, im = 0 }, { re = -1, im = 0 } } })
  end)

  it("takes windows by name and as weights, and frames that are not centred", function()
    local values, weights = signal.noise(50), signal.noise(12)
    for window, expected in pairs {
      hamming = signal.window(12, 0.54),
      boxcar = signal.window(12, 1),
      [weights] = weights,
      [check.tensor(weights, "float64")] = weights,
    } do
      agrees(check.tensor(values), { n_fft = 12, window = window, center = false },
        signal.spectra(values, expected, 3))
    end
  end)

  it("takes any view of any float dtype", function()
    local view = check.tensor(signal.noise(80)):slice { -1, 1, -2 }
    for _, samples in ipairs { view, view:cast "float64", view:cast "float16" } do
      agrees(samples, { n_fft = 8, center = false },
        signal.spectra(samples:to_table(), signal.window(8, 0.5), 2))
    end
  end)

  it("joins blocks of bins and of frames #large", function()
    local values = signal.noise(2900 + 1450)
    local spectra = audio.stft(check.tensor(values),
      { n_fft = 2900, hop_length = 1, center = false })
    for _, frame in ipairs { 1446, 1447 } do
      local expected = signal.spectra(table.move(values, frame, frame + 2899, 1, {}),
        signal.window(2900, 0.5), 1)
      local column = spectra:slice({}, { frame }):to "cpu"
      assert.is_true((column - tensa.tensor(expected, "complex128")):abs():max() < 5e-4)
    end
  end)

  it("names what is wrong", function()
    local samples = check.tensor(signal.noise(10))
    local function raises(value, options, ...)
      check.raises("audio.stft", function() audio.stft(value, options) end, ...)
    end
    raises("a.wav", nil, "must be a tensor", "a.wav")
    raises(samples:reshape(5, 2), nil, "one channel", "{5, 2}")
    raises(samples:slice { 1, 0 }, nil, "not empty")
    raises(samples:cast "int16", nil, "floats", "int16")
    raises(samples, 400, "the options", "400")
    raises(samples, { hop = 1 }, '"hop"', "hop_length")
    raises(samples, { n_fft = 2.5 }, "n_fft", "2.5")
    raises(samples, { n_fft = "4" }, "n_fft", '"4"')
    raises(samples, { hop_length = 0 }, "hop_length", "0")
    raises(samples, { hop_length = false }, "hop_length", "false")
    raises(samples, { center = 1 }, "center", "boolean")
    raises(samples, { n_fft = 11, center = false }, "n_fft (11)", "10 samples")
    raises(samples, { window = "kaiser" }, '"hann"', '"kaiser"')
    raises(samples, { n_fft = 4, window = { 1, 1 } }, "hold 4 real")
    if not check.on_cpu then
      raises(samples, { n_fft = 4, window = tensa.ones { 4 } }, check.device, "cpu")
    end
  end)
end)
