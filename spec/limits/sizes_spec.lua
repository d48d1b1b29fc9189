local capped = require "spec.limits.capped"
local scratch = require "spec.files.scratch"

describe("in 2 GB, #capped", function()
  local at = scratch.each(before_each, after_each)

  it("a config cannot ask for absurd sizes", function()
    for _, case in ipairs {
      { "vit", '"size": 22001', "size must be at most 22000 pixels" },
      { "clip", '"crop_size": [1, 1e9]', "crop_size must be at most 22000 pixels" },
      { "detr", '"pad_size": {"height": 9223372036854775807, "width": 1}', "at most 22000" },
      { "convnext", '"size": 224, "crop_pct": 1e-6', "crop_pct must be" },
      { "whisper", '"chunk_length": 1152921504606847', "chunk_length must be at most 4194" },
      { "whisper", '"n_fft": 8194', "n_fft must be at most 8192" },
      { "whisper", '"feature_size": 1025', "feature_size must be at most 1024" },
      { "whisper", '"n_fft": 8192, "hop_length": 1', "hop_length must be long enough" },
      { "wav2vec2", '"sampling_rate": 16777217', "sampling_rate must be at most 16777216" },
      { "vit", '"size": ' .. ("["):rep(2048), "depth" },
      { "vit", '"size": ' .. ("["):rep(2000) .. ("]"):rep(2000), "got {{{{{...}}}}}" },
      { "vit", '"do_\\u001b": {"\\r": 1}', [[do_\27 = {\13 = 1}]] },
    } do
      at:write("a.json", "{" .. case[2] .. "}")
      capped.refuses(at, case[3], ("preprocess.from_config('a.json', { family = %q })")
        :format(case[1]))
    end
    at:shell "truncate -s 100000001 a.json"
    capped.refuses(at, "at most 100000000 bytes", "preprocess.from_config 'a.json'")
  end)

  it("a processor raises if its batch does not fit", function()
    at:write("a.json", '{"size": 22000}')
    capped.refuses(at, "not enough memory",
      "preprocess.from_config('a.json', { family = 'vit' })(repeated(2, 2, 3))")
    capped.refuses(at, "at most 16777216 images",
      "preprocess.preset 'yolo' (repeated(1 << 30, 2, 2, 3))")
  end)

  local function nested(innermost, depth, copies)
    return ("(function(t) for _ = 1, %d do t = { %s } end return t end) %s"):format(depth,
      ("t"):rep(copies, ", "), innermost)
  end

  it("a tensor's shape is bounded", function()
    capped.refuses(at, "16", "tensa.zeros { " .. ("1, "):rep(17) .. "}")
    capped.refuses(at, "too large", "tensa.zeros { 1 << 32, 1 << 32 }")
    capped.refuses(at, "not enough memory", "tensa.ones { 1 << 30 }")
    capped.refuses(at, "too large for a table", "repeated(1 << 20, 1 << 20):to_table()")
    capped.refuses(at, "too large for a table", "tensa.zeros { 1 << 40, 0 }:to_table()")
    capped.refuses(at, "more than 16 deep", "tensa.tensor(" .. nested("{ 1 }", 100000, 1) .. ")")
    capped.refuses(at, "cyclic", "tensa.tensor((function(t) t[1] = t return t end) {})")
    capped.refuses(at, "not enough memory", "tensa.tensor(" .. nested("{ 1 }", 10, 8) .. ")")
    capped.refuses(at, "too large", "tensa.tensor(" .. nested("{}", 15, 8) .. ")")
  end)

  it("an operation refuses absurd sizes", function()
    for expression, cause in pairs {
      ["tensa.threads(1025)"] = "from 1 to 1024",
      ["tensa.py((':,'):rep(34))"] = "at most 33 entries",
      ["tensa.fuse(function(x) while true do x = x * x + x end end)(tensa.ones { 2 })"] = "steps",
      ["tensa.range(0, 1, 1e-300)"] = "cannot count",
      ["tensa.ones { 2 }:tile { 1 << 62 }"] = "cannot tile",
      ["tensa.ones { 2 }:pad { { 1 << 62, 1 << 62 } }"] = "cannot pad",
      ["audio.stft(tensa.ones { 9 }, { n_fft = math.maxinteger })"] = "n_fft must be at most",
      ["audio.stft(tensa.ones { 9 }, { n_fft = 1000003 })"] = "prime factor 1000003",
      ["audio.stft(tensa.ones { 1 << 20 }, { hop_length = 1 })"] = "not enough memory",
      ["audio.mel_filters { rate = 1, n_mels = math.maxinteger }"] = "n_mels must be at most",
      ["audio.mel_filters { rate = 1, n_fft = 1 << 20, n_mels = 1 << 20 }"] = "not enough memory",
      ["image.resize(repeated(2, 2, 3), { height = 1 << 31, width = 1 })"] = "2147483647",
      ["image.resize(repeated(1, 1 << 20, 3), { shortest_edge = 224 })"] = "not enough memory",
      ["image.letterbox(repeated(2, 2, 3), 1 << 20, 1 << 20)"] = "not enough memory",
    } do
      capped.refuses(at, cause, expression)
    end
  end)
end)
