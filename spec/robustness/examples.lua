-- Valid argument lists, as Lua source, for the functions that surface.lua finds. One that is not
-- listed gets those of `GUESSES` that it accepts. Each use of a word such as `x` is a new value.
local disk = require "tensa.internal.disk"
local models = require "spec.onnx.models"
local npz = require "tensa.internal.npz"
local preprocess = require "tensa.preprocess"
local scratch = require "spec.robustness.scratch"
local tensa = require "tensa"

local examples = {}

examples.GUESSES = { "", "x", "ints", "view, 1", "x, x", "ints, { 1, 2, 3 }" }

local SLICE = "{ 0, 2 }, { 2, 0 }, { 1, -1 }"

examples.listed = {
  ["tensa.tensor"] = { "{ { 1, 2 }, { 3, 4.5 } }, nil, device", "{ { re = 1 } }, 'complex64'" },
  ["tensa.zeros"] = { "{ 2, 3 }, 'int8', device", "{ 1 << 14 }", "{ 1 << 19 }" },
  ["tensa.ones"] = { "tensa.tensor { 2, 3 }, 'bool', device" },
  ["tensa.full"] = { "{ 2, 3 }, 7, 'float16', device" },
  ["tensa.eye"] = { "3, 'float32', device" },
  ["tensa.range"] = { "1, 9, 2, 'int32', device", "0.5, -2, -0.5" },
  ["tensa.linspace"] = { "0, 1, 5, 'float32', device" },
  ["tensa.from_bytes"] = { "'abcdefgh', 'int16', { 2, 2 }" },
  ["tensa.to"] = { "view, 'cpu'", "tensa.ones { 2, 3 }, device" },
  ["tensa.to_table"] = { "view", "x:cast 'complex64'" },
  ["tensa.to_bytes"] = { "view" },
  ["tensa.item"] = { "x:slice(1, 1)" },
  ["tensa.get"] = { "x, 1, -1" },
  ["tensa.set"] = { "x, 2, 1, 7" },
  ["tensa.memory"] = { "device" },
  ["tensa.release_memory"] = { "device" },
  ["tensa.threads"] = { "2" },
  ["tensa.synchronize"] = { "device", "" },
  ["tensa.cast"] = { "view, 'uint8', { saturate = true }", "big, 'float16'" },
  ["tensa.bitcast"] = { "x, 'int32'" },
  ["tensa.reshape"] = { "view, { 2, -1 }", "x, 3, 1, 2" },
  ["tensa.flatten"] = { "view, 1, -1" },
  ["tensa.reverse"] = { "x, { 1, -1 }" },
  ["tensa.squeeze"] = { "x:expand_dims(1), { 1 }" },
  ["tensa.permute"] = { "image, { 3, 1, 2 }" },
  ["tensa.transpose"] = { "image, 1, 3" },
  ["tensa.broadcast_to"] = { "x, { 4, 2, 3 }" },
  ["tensa.slice"] = { "image, { 9, 1, -2 }, 'new', '...', 2", "x, python_index" },
  ["tensa.assign"] = { "x, { 1, 2, 3 }", "x, ints", "overlapping(x)" },
  ["tensa.py"] = { "'::2, ..., None, -1'" },
  ["tensa.clamp"] = { "x, 2, { 3, 4, 5 }" },
  ["tensa.where"] = { "mask, x, 0" },
  ["tensa.allclose"] = { "x, ints, { rtol = 0.5, atol = 1 }" },
  ["tensa.sum"] = { "view, { 1 }, { keepdims = true }", "big" },
  ["tensa.var"] = { "view, 1, { ddof = 1 }", "big" },
  ["tensa.cumsum"] = { "view, 1", "big:flatten()" },
  ["tensa.sort"] = { "view, 1, { descending = true }" },
  ["tensa.topk"] = { "view, 2, 1", "samples, 3" },
  ["tensa.take"] = { "x, { 3, -1 }, 2", "samples, ints, 1" },
  ["tensa.put"] = { "view, { 1, -1, 1 }, 7", "x, { 2, 0, 2 }, x, 2, { origin = 0 }" },
  ["tensa.take_along_axis"] = { "x, { { 3, 1 } }, 2" },
  ["tensa.put_along_axis"] = { "x, { { 3, 3, 1 } }, ints, 2" },
  ["tensa.windows"] = { "samples, 8, { step = 3 }" },
  ["tensa.bincount"] = { "ints:flatten(), { weights = x:flatten(), minlength = 9 }" },
  ["tensa.meshgrid"] = { "samples, x[1], { indexing = 'ij' }" },
  ["tensa.moveaxis"] = { "image, { 1, 2 }, { -1, 1 }" },
  ["tensa.roll"] = { "x, { 1, -1 }, { 1, 2 }" },
  ["tensa.repeat"] = { "x, { 2, 0, 3 }, 2", "view, 2" },
  ["tensa.quantile"] = { "view, { 0.2, 1 }, 1, { method = 'midpoint' }" },
  ["tensa.histogram"] = { "x, 3, { range = { 0, 5 }, weights = x }", "ints, { 1, 2.5, 9 }" },
  ["tensa.interp"] = { "x, { 1, 4 }, { 0, 9 }, { right = 2 }" },
  ["tensa.searchsorted"] = { "samples, x, { side = 'right' }" },
  ["tensa.dot"] = { "x, view" },
  ["tensa.tensordot"] = { "x, view, { { 1, 2 }, { 2, 1 } }" },
  ["tensa.einsum"] = { "'ij,jk,...k->...i', x, view, view" },
  ["tensa.concat"] = { "{ x, ints, x }, 2" },
  ["tensa.stack"] = { "{ view, view }, -1" },
  ["tensa.split"] = { "x, { 1, 0, 2 }, 2" },
  ["tensa.tile"] = { "view, { 2, 1, 3 }" },
  ["tensa.pad"] = {
    "x, { { 1, 0 }, { 2, 5 } }, { mode = 'reflect' }",
    "x, { { 1, 0 }, { 2, 5 } }, { mode = 'edge' }",
    "x, { { 0, 1 }, { 1, 1 } }, { value = 9 }",
  },
  ["tensa.matmul"] = { "x, view", "ints, { 1, 2, 3 }", "x:cast 'float16', view" },
  ["tensa.random"] = { "7" },
  ["tensa.fuse"] = { "affine" },
  ["tensa.load"] = {
    "'in.npy', { device = device, max_header_bytes = 999 }",
    "'in.npz'",
    "'in.pt'",
    "'in.safetensors'",
    "'sharded.safetensors.index.json'",
  },
  ["tensa.save"] = {
    "'out.npy', view",
    "'out.npz', { a = view, b = ints }, { compress = true }",
    "'out.safetensors', { a = view }, { metadata = { key = 'value' } }",
    "'out.safetensors.index.json', { a = x, b = ints }, { max_shard_bytes = 32 }",
  },
  ["tensa.open"] = { "'in.npz'", "'in.safetensors', { device = device }" },
  ["tensa.create"] = { "'out.npz', { a = entry }", "'out.safetensors', { a = entry }" },
  ["tensa.json.decode"] = { [['{"a": [1, 2.5, null, "b", [], NaN, 12345678901234567890]}']] },
  ["tensa.json.encode"] = { "{ a = { 1, 2.5, 'b' }, c = true }, { order = { 'c' }, indent = 2 }" },

  ["linalg.solve"] = { "square, x" },
  ["linalg.lstsq"] = { "view, { 1, 2, 4 }, { rtol = 1e-6 }" },
  ["linalg.inv"] = { "square" },
  ["linalg.det"] = { "square" },
  ["linalg.slogdet"] = { "square" },
  ["linalg.cholesky"] = { "square, { upper = true }" },
  ["linalg.eigh"] = { "square", "square:cast 'complex64'" },
  ["fft.fft"] = { "samples, { n = 67 }", "x:cast 'float64', 1" },

  ["tf.cast"] = { "x, 'int8'" },
  ["tf.reshape"] = { "view, { -1, 3 }" },
  ["tf.expand_dims"] = { "x, 0", "x, tensa.tensor(1)" },
  ["tf.reverse"] = { "x, { true, false }" },
  ["tf.reverse_v2"] = { "x, { 0 }" },
  ["tf.strided_slice"] = { "x, " .. SLICE .. ", { begin_mask = 1, shrink_axis_mask = 1 }" },
  ["tf.strided_slice_assign"] = { "x, " .. SLICE .. ", { 8, 9 }, { end_mask = 1 }" },
  ["tf.strided_slice_grad"] = { "{ 2, 3 }, " .. SLICE .. ", x:slice({}, { 1, 2 })" },

  ["image.load"] = {
    "'in.jpg', { mode = 'gray', max_pixels = 999 }", "'turned.jpg'", "'in.webp'", "'in.tif'",
    "'in.gif', { background = { 1, 2, 3 } }", "'in.bmp', { truncated = true }", "'in.ppm'",
    "'turned.jpg', { resize = { shortest_edge = 4, crop = { 2, 2 }, offset = { 1, 1 } } }",
  },
  ["image.encode"] = { "image", "image:reverse(), 'jpeg', { quality = 90 }" },
  ["image.decode"] = { "bytes_of 'in.png', { mode = 'rgba', dtype = 'uint16', exif = false }" },
  ["image.save"] = { "'out.png', image", "'out.jpg', image:reverse(), { quality = 90 }" },
  ["image.resize"] = {
    "image, { height = 5, width = 20, filter = 'lanczos' }",
    "image, { shortest_edge = 4, alpha = true }",
    "image, { height = 5, width = 7, convention = 'opencv' }",
    "image, { height = 5, width = 7, convention = 'tensorflow' }",
    "image, { height = 5, width = 7, filter = 'nearest' }",
  },
  ["resize.resize"] = { "image, 5, 7, -1, 2, 4, 4, { convention = 'torchvision', value = 3 }" },
  ["image.rotate"] = { "image, 30, { expand = true }", "image, 90, { filter = 'bilinear' }" },
  ["image.affine"] = { "image, { scale = 2, shear = { 0, 0 }, value = 3 }" },
  ["image.blur"] = { "rgb, 3, { sigma = { 1, 2 } }" },
  ["image.grayscale"] = { "rgb" },
  ["image.adjust"] = { "rgb, { brightness = 2, contrast = 0.5, saturation = 0, hue = 0.1 }" },
  ["image.box_iou"] = { "boxes, boxes" },
  ["image.nms"] = { "boxes, { 0.5, 0.9 }, 0.1, { classes = { 1, 1 } }" },
  ["image.convert_boxes"] = { "boxes, 'cxcywh', 'xywh'" },
  ["image.draw_boxes"] = { "rgb, boxes, { width = 2, colors = { { 1, 2, 3 } } }" },
  ["augment.random_resized_crop"] = { "rgb, 4, 5, generator, { scale = { 0.5, 1 } }" },
  ["augment.flip"] = { "rgb, generator, { probability = 1 }" },
  ["augment.erase"] = { "rgb, generator, { probability = 1, value = 3 }" },
  ["augment.color_jitter"] = { "rgb, generator, { contrast = 0.5 }" },
  ["augment.rand_augment"] = { "rgb, generator, { count = 3, magnitude = 20 }" },
  ["augment.mixup"] = { "rgb:expand_dims(1), tensa.tensor { 1 }, generator, { classes = 2 }" },
  ["augment.cutmix"] = { "rgb:expand_dims(1), x[{ { 1 } }], generator, { layout = 'hwc' }" },
  ["image.center_crop"] = { "image, 4, 15, { rounding = 'even' }" },
  ["image.letterbox"] = { "image, 8, 8, { value = 3 }" },
  ["audio.decode"] = { "bytes_of 'in.wav', { start = 0.01, duration = 0.02, mono = false }" },
  ["audio.save"] = { "'out.wav', samples, 8000", "'out.wav', x / 100, 8000, { bits = 16 }" },
  ["audio.resample"] = { "samples, 8000, 6000", "view, 2, 3" },
  ["video.load"] = { "'in.gif', { frames = 3 }" },
  ["video.decode"] = { "bytes_of 'in.gif', { fps = 20, start = 0.05, duration = 0.1 }" },
  ["audio.load"] = { "'in.wav'", "'in.wav', { rate = 6000 }", "'in.flac'", "'in.ogg'", "'in.mp3'" },
  ["audio.stft"] = {
    "samples, { n_fft = 8, hop_length = 3, center = true }",
    "samples, { n_fft = 3, hop_length = 1, window = { 1, 2, 1 } }",
  },
  ["audio.spectrogram"] = {
    "samples, { n_fft = 4, win_length = 3, center = false, remove_dc = true, filters = x }",
  },
  ["audio.mel_filters"] = { "{ rate = 8000, n_fft = 16, n_mels = 3, fmin = 0, fmax = 4000 }" },
  ["text.tokenizer"] = { "'tokenizer.json'" },
  ["tokenizer:encode"] = { "tokenizer, fresh 'Ab é <s>', { special = false }" },
  ["tokenizer:decode"] = { "tokenizer, { 0, 1, 2 }", "tokenizer, ints, { special = false }" },
  ["tokenizer.load"] = { "bytes_of 'tokenizer.json', { pad_token = fresh 'a' }" },
  ["tokenizer.padding"] = { "tokenizer" },
  ["preprocess.preset"] = { "'imagenet', { device = device }" },
  ["preprocess.from_config"] = { "'clip.json', { family = 'clip' }", "'whisper.json'" },

  ["preprocess.register"] = { "'mine', affine" },
  ["data.map"] = { "{ x, ints }, function(t) return { t, t + 1 } end, { workers = 2, seed = 1 }" },
  ["data.loader"] = { "x, affine, { batch_size = 2, collate = { a = 'pad' }, device = device }" },
  ["data.folder"] = { "'.classes', { extensions = { 'png' } }" },
  ["data.tar"] = { "'in.tar'" },

  ["generator:uniform"] = { "generator, { 2, 3 }, 'float32', device" },
  ["generator:normal"] = { "generator, { 5 }, 'float16', device" },
  ["generator:integers"] = { "generator, -3, 9, { 4 }, 'int8', device" },
  ["generator:permutation"] = { "generator, 6" },
  ["reader:get"] = { "reader, 'a'" },
  ["reader:info"] = { "reader, 'a'" },
  ["writer:put"] = { "writer, 'a', x" },
  ["writer:commit"] = { "filled 'out.npz'", "filled 'out.safetensors.index.json'" },

  ["a[b]"] = { "x, { 1, { 3, 1, -1 } }", "x, mask", "x, 2", "x, 'shape'", "generator, 'normal'" },
  ["a[b] = c"] = { "x, { {}, 1 }, { 8, 9 }", "x, mask, 0", "x, mask, samples:slice { 1, 4 }" },
  ["a + b"] = { "x, { 1, 2, 3 }", "big, more_threads(2)", "x, ints" },
  ["tostring(a)"] = { "view", "python_index", "processor 'clip.json'" },
  ["a(b, c)"] = {
    "tokenizer, { fresh 'ab', 'é' }, { pairs = { '', fresh 'b' }, offsets = true, max_length = 9 }",
    "tokenizer, texts, { max_length = 600, stride = 1, padding_side = 'left' }",
    "tensa.fuse(affine), x, 2",
    "tensa.fuse(function(t) return (t * t):sum(), t - 1 end), view",
    "processor 'detr.json', { 'in.png', image, 'in.jpg' }",
    "processor 'clip.json', image",
    "processor 'wav2vec2.json', { 'in.wav', samples }, 8000",
    "processor 'whisper.json', samples, 16000",
  },

  ["primitives.diagonal"] = { "image, { 1, 3 }" },
  ["primitives.parts"] = { "x:cast 'complex64'" },
  ["primitives.search"] = { "samples, x, true" },
  ["primitives.solve"] = { "square, x" },
  ["primitives.lstsq"] = { "x, x, 0.1" },
  ["primitives.qr"] = { "view, 'full'" },
  ["primitives.svd"] = { "view, 'thin'" },
  ["fourier.transform"] = { "x:cast 'complex64', true" },
  ["disk.open"] = { "'in.npy'" },
  ["disk.replace"] = { "'out.npy'" },
  ["disk.replace_link"] = { "'out.npy'" },
  ["disk.npy_header"] = { "entry" },
  ["disk.strings_entry"] = { "texts" },
  ["disk.spec_entry"] = { "entry" },
  ["input:read_start"] = { "input, 9" },
  ["input:read_tensor"] = { "input, entry, 128" },
  ["input:read_npy_entry"] = { "input, 999" },
  ["input:read_npy_tensor"] = { "input, 999" },
  ["output:write"] = { "output, 'text'" },
  ["output:write_tensor"] = { "output, view, { dtype = 'float16' }, 8" },
  ["csv.read"] = { "disk.open 'in.csv', { delimiter = ',', strings = { 'b' } }" },
  ["csv.write"] = { "output, { 'a', 'b' }, { texts, x[1] }, ',', true" },
  ["npz.open"] = { "disk.open 'in.npz', 999" },
  ["npz.write"] = { "output, { member(1), member(2) }, true, function() return x end" },
  ["archive:read_entry"] = { "archive, 1" },
  ["archive:read_tensor"] = { "archive, 2" },
  ["archive:size"] = { "archive, 1" },
  ["archive:read_start"] = { "archive, 1, 9" },
  ["archive:read_elements"] = { "archive, 1, entry, 128" },
  ["strided.view"] = { "samples, 1, { 2, 3 }, { 0, 4 }" },
  ["paths.list"] = { "'.'" },
  ["paths.identity"] = { "'in.npy'" },
  ["json.decode"] = { [['{"a": [1, 2.5, null, "b"]}', true]] },
  ["json.quote"] = { "'text'" },
  ["json.read_safetensors"] = { "disk.open 'in.safetensors', 999" },
  ["editor:read"] = { "editor, '> ', affine" },
  ["editor:remember"] = { "editor, 'text', 'history'" },
  ["editor:load_history"] = { "editor, 'clip.json'" },
  ["console.is_terminal"] = { "stream" },
  ["digest:add"] = { "digest, 'text'" },
  ["fourier.frame_spectra"] = { "samples, samples:slice { 1, 8 }, 3" },
  ["system.file_state"] = { "'in.npy'" },
  ["system.log_reads"] = { "function() disk.open 'in.npy':close() end" },
  ["tar.open"] = { "'in.tar'" },
  ["types.unfilled"] = { "{ 0, 3 }, 'uint8'" },
}

for name, sources in pairs {
  ["tensa.tensor"] = { "{ 'a', fresh 'b' }" },
  ["tensa.full"] = { "{ 2 }, fresh 'a'" },
  ["tensa.to_table"] = { "texts" },
  ["tensa.get"] = { "texts, 2" },
  ["tensa.set"] = { "texts, 2, fresh 'a'" },
  ["tensa.cast"] = { "texts, 'float64'", "tensa.linspace(0, 1, 4, 'float64'), 'string'" },
  ["tensa.assign"] = { "overlapping(texts)" },
  ["tensa.where"] = { "{ true, false, true }, texts, fresh 'a'" },
  ["tensa.sort"] = { "texts" },
  ["tensa.save"] = { "'out.npz', { a = texts }", "'out.csv', { a = texts, b = x[1] }" },
  ["tensa.load"] = { "'texts.npy'", "'in.csv', { header = 1, strings = { 'b' } }" },
  ["a[b] = c"] = { "texts, texts:gt '1', fresh 'a'" },
} do
  table.move(sources, 1, #sources, #examples.listed[name] + 1, examples.listed[name])
end

if models.can_run then
  examples.listed["tensa.onnx.load"] = { "'in.onnx', { threads = 1 }" }
  examples.listed["onnx.load"] = { "'in.onnx', 1" }
  examples.listed["onnx.close"] = { "model" }
  table.insert(examples.listed["a[b]"], "model, 'inputs'")
  table.insert(examples.listed["a(b, c)"], "model, { x = view }, { outputs = { 'y' } }")
end

-- The words that examples may use, for tensors on `device`.
function examples.vocabulary(device)
  local function counting(dtype, ...)
    return tensa.range(1, tensa.zeros({ ... }).size):cast(dtype):reshape(...):to(device)
  end
  local make = {}
  local words = setmetatable({ tensa = tensa, disk = disk, device = device }, {
    __index = function(_, word) return assert(make[word], word)() end,
  })

  function make.x() return counting("float32", 2, 3) end
  function make.view() return counting("float32", 2, 3):reverse():transpose() end
  function make.square() return tensa.tensor({ { 4, 1 }, { 1, 3 } }, "float32", device) end
  function make.ints() return counting("int32", 2, 3) end
  function make.rgb() return counting("uint8", 6, 7, 3) end
  function make.boxes() return counting("float32", 2, 4) end
  function make.mask() return tensa.range(1, 6):gt(2):reshape(2, 3):to(device) end
  function make.big() return tensa.ones({ 520, 520 }, "float32", device) end -- for the pool
  function make.image() return counting("uint8", 9, 12, 3) end
  function make.samples() return counting("float32", 40) end
  function make.texts() return tensa.tensor { "1", ("2"):rep(2000), ("3"):rep(20) } end
  function make.python_index() return tensa.py "::-1, None" end
  function make.generator() return tensa.random(1) end
  function make.tokenizer() return require "tensa.text".tokenizer "tokenizer.json" end
  function make.model() return require "tensa.onnx".load("in.onnx", { threads = 1 }) end
  function make.entry() return { dtype = "float32", shape = { 2, 3 } } end
  function make.reader() return tensa.open("in.npz", { device = device }) end
  function make.writer() return tensa.create("out.safetensors", { a = words.entry }) end
  function make.input() return disk.open "in.npy" end
  function make.output() return disk.replace "out.bin" end
  function make.archive() return (npz.open(disk.open "in.npz", 999)) end
  function make.editor() return require "tensa.internal.line_editor".open() end
  function make.stream() return io.open "in.npy" end
  function make.digest() return require "tensa.internal.sha256"() end

  function words.affine(t, scale) return t * scale + { 1, 2, 3 } end
  function words.overlapping(t) return t, t:reverse() end
  function words.bytes_of(name) return scratch.samples[name] end
  function words.processor(name) return preprocess.from_config(name, { device = device }) end
  -- A string that only the example refers to, so that it can be collected.
  function words.fresh(name) return ("./"):rep(30) .. name end

  function words.member(number)
    return { dtype = "float32", shape = { 2, 3 }, member_name = ("m"):rep(50) .. number }
  end

  function words.filled(name)
    local writer = tensa.create(name, { a = words.entry })
    writer:put("a", words.x)
    return writer
  end

  -- Makes the next large operation start a thread, the first few times.
  function words.more_threads(value)
    tensa.threads(math.min(tensa.threads() + 1, 8))
    return value
  end

  return words
end

return examples
