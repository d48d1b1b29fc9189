local audio = require "tensa.audio"
local fixtures = require "spec.media.fixtures"
local signal = require "spec.media.signal"
local tensa = require "tensa"

local function agrees(options, expected)
  local filters = audio.mel_filters(options)
  assert.same({ "float32", { #expected, #expected[1] } }, { filters.dtype, filters.shape })
  assert.is_true(filters:allclose(tensa.tensor(expected, "float64"), { rtol = 1e-7, atol = 1e-12 }))
end

describe("audio.mel_filters", function()
  it("defaults to 128 filters up to half the rate", function()
    agrees({ rate = 22050 }, signal.mel_filters(22050, 2048, 128, 0, 11025))
  end)

  it("takes a range on either side of 1 kHz, and odd lengths", function()
    for _, range in ipairs { { 0, 8000 }, { 20.5, 900 }, { 1500, 7600 } } do
      agrees({ rate = 16000, n_fft = 401, n_mels = 10, fmin = range[1], fmax = range[2] },
        signal.mel_filters(16000, 401, 10, range[1], range[2]))
    end
    agrees({ rate = 8000, n_fft = 16, n_mels = 1 }, signal.mel_filters(8000, 16, 1, 0, 4000))
  end)

  it("gives each filter an area of 1", function()
    local areas = audio.mel_filters { rate = 16000, n_fft = 16000, n_mels = 20 }:sum(2)
    assert.is_true(areas:allclose(tensa.ones { 20 }, { atol = 1e-4 }))
  end)

  it("names what is wrong", function()
    local function raises(options, ...)
      fixtures.raises({ "audio.mel_filters: ", ... }, audio.mel_filters, options)
    end
    raises(nil, "rate", "nil")
    raises({ sr = 16000 }, '"sr"', "rate, n_fft")
    raises({ rate = 0 }, "rate", "positive")
    raises({ rate = 16000, n_mels = 0 }, "n_mels", "0")
    raises({ rate = 16000, n_fft = 0.5 }, "n_fft", "0.5")
    raises({ rate = 16000, fmin = 8000 }, "fmin", "below fmax (8000)")
    raises({ rate = 16000, fmin = -1 }, "fmin", "-1")
    raises({ rate = 16000, fmax = math.huge }, "fmax", "inf")
  end)
end)
