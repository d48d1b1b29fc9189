-- Signals, and the textbook formulas on them, in plain Lua.
local signal = {}

function signal.noise(count)
  local values = {}
  for i = 1, count do
    values[i] = math.random(-1024, 1024) / 1024
  end
  return values
end

function signal.window(length, level)
  local weights = {}
  for i = 1, length do
    weights[i] = level - (1 - level) * math.cos(2 * math.pi * (i - 1) / length)
  end
  return weights
end

function signal.reflected(values, margin)
  local padded, period = {}, 2 * (#values - 1)
  for offset = -margin, #values - 1 + margin do
    padded[#padded + 1] = values[1 + math.min(offset % period, -offset % period)]
  end
  return padded
end

-- By bin, then by frame.
function signal.spectra(values, window, hop)
  local rows, length = {}, #window
  for bin = 0, length // 2 do
    local row = {}
    for start = 0, #values - length, hop do
      local re, im = 0, 0
      for i = 1, length do
        local value, angle = values[start + i] * window[i], 2 * math.pi * bin * (i - 1) / length
        re, im = re + value * math.cos(angle), im - value * math.sin(angle)
      end
      row[#row + 1] = { re = re, im = im }
    end
    rows[bin + 1] = row
  end
  return rows
end

-- By filter, then by bin.
function signal.mel_filters(rate, length, count, fmin, fmax)
  local function mel(f) return f < 1000 and 3 * f / 200 or 15 + 27 * math.log(f / 1000, 6.4) end
  local function edge(i)
    local m = mel(fmin) + (mel(fmax) - mel(fmin)) * i / (count + 1)
    return m < 15 and 200 * m / 3 or 1000 * 6.4 ^ ((m - 15) / 27)
  end
  local rows = {}
  for i = 1, count do
    local low, peak, high = edge(i - 1), edge(i), edge(i + 1)
    rows[i] = {}
    for bin = 0, length // 2 do
      local f = bin * rate / length
      local height = f < peak and (f - low) / (peak - low) or (high - f) / (high - peak)
      rows[i][bin + 1] = math.max(height, 0) * 2 / (high - low)
    end
  end
  return rows
end

function signal.padded(values, length, value, side)
  local padded, first = {}, side == "left" and length - math.min(#values, length) or 0
  for i = 1, length do
    padded[i] = values[i - first] or value
  end
  return padded
end

-- The bytes of a mono float32 WAV file.
function signal.wav(values, rate)
  local data = string.pack("<" .. ("f"):rep(#values), table.unpack(values))
  local format = string.pack("<I2I2I4I4I2I2", 3, 1, rate, 4 * rate, 4, 32)
  return string.pack("<c4s4", "RIFF", string.pack("<c8s4c4s4", "WAVEfmt ", format, "data", data))
end

return signal
