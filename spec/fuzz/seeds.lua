--- Writes a target's first inputs, and the words that its fuzzer may insert.
--- Usage: lua5.4 seeds.lua TARGET CORPUS_FOLDER DICTIONARY
local function chunk(name, content)
  return name .. string.pack("<s4", content)
end

local function wav(kind, chunks)
  return chunk(kind, "WAVE" .. chunks)
end

local PCM = chunk("fmt ", string.pack("<I2I2I4I4I2I2", 1, 1, 8000, 16000, 2, 16))

local function ogg_page(flags)
  local before, after = "OggS\0" .. string.char(flags) .. ("\0"):rep(16), "\1\4data"
  local checksum = 0
  for byte in (before .. "\0\0\0\0" .. after):gmatch "." do
    checksum = checksum ~ byte:byte() << 24
    for _ = 1, 8 do
      checksum = (checksum << 1 ~ (checksum >> 31) * 0x04c11db7) & 0xffffffff
    end
  end
  return before .. string.pack("<I4", checksum) .. after
end

local EXTREMES = "2147483648 4294967296 9223372036854775807 9223372036854775808 "

local TENSOR = "ctorch._utils\n_rebuild_tensor_%s\n((U\7storagectorch\n%s\nU\1kU\3cpuK\40tQ"
  .. "K\1K\2K\3\x86K\3K\1\x86\x89N%stR"

local TARGETS = {
  tokenizer_file = {
    words = "Sequence NFC NFKD Lowercase StripAccents Nmt Strip Prepend ByteLevel Whitespace "
      .. "Punctuation CharDelimiterSplit BertProcessing BPEDecoder WordLevel Removed Contiguous "
      .. 'MergedWithPrevious first never true false null "lstrip":true, "single_word":true, '
      .. '"end_of_word_suffix":"b", "ignore_merges":true, \\u0301 \\u0000 \\\\b \\\\W (?=a)',
    [=[{"added_tokens":[{"content":"<s>","rstrip":true}],"normalizer":{"type":"BertNormalizer"},
"pre_tokenizer":{"type":"BertPreTokenizer"},"decoder":{"type":"WordPiece","prefix":"##"},
"post_processor":{"type":"RobertaProcessing","cls":["a",1],"sep":["b",2]},
"model":{"unk_token":"?","continuing_subword_prefix":"##","max_input_chars_per_word":9,
"vocab":{"?":0,"a":1,"##b":2}}}]=],
    [=[{"normalizer":{"type":"Replace","pattern":{"Regex":"\\s+|^"},"content":"_"},
"pre_tokenizer":{"type":"Sequence","pretokenizers":[{"type":"Split","pattern":{"Regex":"[\\w]*"},
"behavior":"MergedWithNext","invert":false},{"type":"ByteLevel"}]},"decoder":{"type":"Sequence",
"decoders":[{"type":"ByteFallback"},{"type":"ByteLevel"},{"type":"Fuse"},
{"type":"Strip","content":"a","start":1,"stop":1}]},"model":{"unk_token":"a","fuse_unk":true,
"byte_fallback":true,"vocab":{"a":0,"b":1,"ab":2,"aab":3,"<0x31>":4},
"merges":["a b",["a","ab"]]}}]=],
    [=[{"normalizer":{"type":"Precompiled","precompiled_charsmap":"DAAAAACAAQBhDQAAAAAAgGIA"},
"pre_tokenizer":{"type":"Metaspace","replacement":"_","prepend_scheme":"first"},
"decoder":{"type":"Metaspace","replacement":"_"},"post_processor":{"type":"TemplateProcessing",
"single":[{"Sequence":{"id":"A","type_id":0}}],"pair":[{"SpecialToken":{"id":"s","type_id":1}}],
"special_tokens":{"s":{"ids":[1]}}},
"model":{"unk_id":0,"byte_fallback":true,"vocab":[["?",0],["_a",-1.5],["b",-2],["<0x2C>",-9]]}}]=],
  },
  tokenizer_text = {
    words = "<s> <mask> <|end|> Tensa the 's",
    "\2\u{200d}\u{2581}\u{fb01} \u{d55c}\u{2122}\u{301}\u{130}\u{600}\u{fdfa}",
    "\0Tensa's the <mask> e\u{301}\u{323} \u{4eca}\r\n  1234 \u{1f916}",
  },
  csv = {
    words = EXTREMES .. [["" "' sep=; 1.234,5 1e400 nan 007 =1 SEPT2]],
    'id,name,score\n007,"a ""b""\nc",1.5\n\n2,d,\n',
    "\xef\xbb\xbfTitle;;\r\n\r\na;b;\r\n1,5;x;\r\n",
    'a\tb\n"Hi," he said\t-3\n',
    "\xff\xfea\0\n\0001\0",
  },
  npy_header = {
    words = EXTREMES .. "'descr': 'fortran_order': 'shape': True False "
      .. "<c16 >f2 |b1 |O <U3 |S5 L 1,1,1,1,",
    "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }  \n",
    '{"shape":(),"fortran_order":True,"descr":">i8"}',
    "{'descr': '|u1', 'fortran_order': False, 'shape': (0L, 4611686018427387904L,)}",
    "{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}",
  },
  safetensors_layout = {
    words = EXTREMES .. '"__metadata__": "dtype": "shape": "data_offsets": BF16 F8_E4M3 null '
      .. "\\u0000 \\u001b \\u009b \\ud83d\\ude00 1,1,1,1,",
    '{"a":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}}',
    '{"__metadata__":{"k":"v"},"b":{"dtype":"U8","shape":[],"data_offsets":[8,9]},'
      .. '"é":{"dtype":"I64","shape":[1],"data_offsets":[0,8]},'
      .. '"c":{"dtype":"BOOL","shape":[0,5],"data_offsets":[8,8]}}  ',
  },
  torch_pickle = {
    words = "torch._utils _rebuild_tensor _rebuild_parameter _rebuild_from_type_v2 torch._tensor "
      .. "collections OrderedDict Counter builtins set Size device conj neg DoubleStorage",
    "\x80\2}q\0(U\1w" .. TENSOR:format("v2", "FloatStorage", "")
      .. "q\1U\1b]h\1aU\1nG12345678u.",
    "\x80\4(" .. TENSOR:format("v3", "ByteStorage", "ctorch\nuint16\n}U\4conj\x88s") .. "\x94t.",
    "ccollections\nOrderedDict\n]](U\1a\x8a\8\xff\xff\xff\xff\xff\xff\xff\x7fea\x85R}b.",
  },
  python_index = {
    words = EXTREMES .. "None np.newaxis numpy.newaxis tf.newaxis Ellipsis ... () 1,1,1,1,",
    "::2, ..., None, -1",
    " 1_000 : - 3 : None, +7,",
    "()",
  },
  slice = { words = "", "\3\4\2\5\0\6\1" .. "\0\2\13\1\3\2\0\1\0\0" .. "\2\1\1\0\0\32\0" },
  media_headers = {
    words = "RIFF RIFX RF64 WAVE ds64 data OggS Exif tiff:Orientation> <html <svg <?xml",
    wav("RIFF", PCM .. chunk("LIST", "odd") .. "\0" .. chunk("data", "\1\2\3\4")),
    wav("RIFF", chunk("fmt ", "\x55\0") .. "data\xff\xff\xff\xff\1\2"),
    wav("RF64", chunk("ds64", string.pack("<I8I8", 0, 2)) .. PCM .. "data\xff\xff\xff\xff\1\2"),
    ogg_page(2) .. ogg_page(0) .. ogg_page(4),
    "Exif\0\0II*\0" .. string.pack("<I4I2I2I2I4I4I4", 8, 1, 0x112, 3, 1, 6, 0),
    "\xff\xd8\xff\xe1\0\8Exif\0\0\xff\xe1\0\31http://ns.adobe.com/xap/1.0/\0"
      .. "\xff\xda\0\2\xff\0\xff\xd0\xff\xda\0\2\xff\xd9",
    '<x tiff:Orientation="8"/>',
  },
}

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local target = TARGETS[arg[1]]
for number, seed in ipairs(target) do
  write(("%s/seed-%d"):format(arg[2], number), seed)
end
write(arg[3], "# words\n" .. target.words:gsub('["\\]', "\\%0"):gsub("(%S+)%s*", '"%1"\n'))
