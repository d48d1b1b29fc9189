-- Writes small ONNX models. The numbers are those of the fields in onnx.proto.
local models = {}

local TYPES = {
  float32 = 1, uint8 = 2, int8 = 3, uint16 = 4, int16 = 5, int32 = 6, int64 = 7, string = 8,
  bool = 9, float16 = 10, float64 = 11, uint32 = 12, uint64 = 13, bfloat16 = 16,
  float8_e4m3fn = 17, float8_e4m3fnuz = 18, float8_e5m2 = 19, float8_e5m2fnuz = 20,
}
models.TYPES = TYPES

local function varint(value)
  return value >> 7 == 0 and string.char(value)
    or string.char(value & 127 | 128) .. varint(value >> 7)
end

local function field(number, value)
  if math.type(value) then return varint(number << 3) .. varint(value) end
  return varint(number << 3 | 2) .. varint(#value) .. value
end

local function each(number, values, encode)
  local fields = {}
  for position, value in ipairs(values or {}) do
    fields[position] = field(number, encode and encode(value) or value)
  end
  return table.concat(fields)
end

-- { name, dtype, sizes and names of axes..., is_sequence = }
local function port(spec)
  local axes = each(1, { table.unpack(spec, 3) }, function(axis)
    return axis == -1 and "" or field(math.type(axis) and 1 or 2, axis)
  end)
  local tensor = field(1, field(1, TYPES[spec[2]]) .. field(2, axes))
  return field(1, spec[1]) .. field(2, spec.is_sequence and field(4, field(1, tensor)) or tensor)
end

-- { operator, output, inputs... }
local function node(spec)
  return each(1, { table.unpack(spec, 3) }) .. field(2, spec[2]) .. field(4, spec[1])
end

-- { name, tensor }
local function weight(spec)
  return each(1, spec[2].shape) .. field(2, TYPES[spec[2].dtype]) .. field(8, spec[1])
    .. field(9, spec[2]:to_bytes())
end

function models.encode(graph)
  return field(1, 9) .. field(8, field(2, 19)) .. field(7, each(1, graph.nodes, node)
    .. each(5, graph.weights, weight) .. each(11, graph.inputs, port)
    .. each(12, graph.outputs, port))
end

-- Debian 12 lacks ONNX Runtime, so only CI insists on it.
models.can_run = os.getenv "TENSA_TEST_ONNX" ~= nil
  or package.searchpath("tensa.internal.onnx", package.cpath) ~= nil

return models
