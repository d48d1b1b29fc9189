--- What happens to a clip that is longer than a model's window.
local speech = require "tensa.internal.preprocess.speech"
local tensa = require "tensa"

--- A model that takes clips of one length.
---@class tensa.internal.Windowed
---@field window integer samples
---@field row fun(clip: tensa.Tensor): table<string, tensa.Tensor> with an `attention_mask`
---@field width integer of that mask, for a clip that fits
---@field outputs table<string, number|false> what each is padded with beside a long clip, if at all
---@field mend? fun(batch: table<string, tensa.Tensor>) improves on that padding

---@param model tensa.internal.Windowed
---@param row fun(clip: tensa.Tensor): table<string, tensa.Tensor>
---@return fun(clip: tensa.Tensor): table<string, tensa.Tensor>
local function row_per_window(model, row)
  return function(clip)
    local outputs = {}
    for first = 1, #clip, model.window do
      for name, output in pairs(row(clip:slice { first, first + model.window - 1 })) do
        outputs[name] = outputs[name] or {}
        table.insert(outputs[name], output)
      end
    end
    for name, rows in pairs(outputs) do
      outputs[name] = tensa.stack(rows, 1)
    end
    return outputs
  end
end

--- A pipeline that follows the option `long`.
---@param settings tensa.internal.SpeechSettings
---@param options tensa.preprocess.RecipeOptions
---@param model tensa.internal.Windowed
---@return tensa.preprocess.Pipeline
return function(settings, options, model)
  -- A long clip brings the mask with it, whatever the config says.
  local function finish(outputs)
    local shape = outputs.attention_mask.shape
    if shape[#shape] <= model.width and not settings.has_mask then
      outputs.attention_mask = nil
    end
    return outputs
  end
  local function row(clip) return finish(model.row(clip)) end
  local pipeline = { media = "audio", rate = settings.rate, settings = settings, sample = row }
  local collate = {}
  if options.long == "truncate" then
    pipeline.sample = function(clip) return row(clip:slice { 1, model.window }) end
  elseif options.long == "chunk" then
    pipeline.sample, collate.attention_mask = row_per_window(model, row), "concat"
    for name in pairs(model.outputs) do
      collate[name] = "concat"
    end
  elseif not options.independent then
    pipeline.sample, collate.attention_mask = model.row, speech.padding(0, settings)
    for name, value in pairs(model.outputs) do
      collate[name] = value and speech.padding(value, settings) or nil
    end
    function pipeline.finish(batch)
      if model.mend and batch.attention_mask.shape[2] > model.width then
        model.mend(batch)
      end
      return finish(batch)
    end
  end
  pipeline.collate = collate
  return pipeline
end
