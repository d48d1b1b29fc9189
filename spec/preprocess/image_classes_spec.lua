local cases = require "spec.preprocess.cases"
local families = require "tensa.internal.preprocess.families"
local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local recorded = require "spec.support.recorded"
local tensa = require "tensa"

local ROWS = {}
for _, row in ipairs(recorded.rows "image_classes.tsv") do
  ROWS[row[1]] = ROWS[row[1]] or {}
  table.insert(ROWS[row[1]], row)
end

describe("the image class", function()
  local folder, threads
  setup(function() folder, threads = fixtures.make(), tensa.threads() end)
  teardown(function()
    folder:remove()
    tensa.threads(threads)
  end)

  local function write(class, settings)
    local start = ('{"image_processor_type": "%sImageProcessor"'):format(class)
    return folder:write("config.json", start .. (settings == "{}" and "" or ",") .. settings:sub(2))
  end

  for _, family in ipairs(families.all()) do
    local rows = family.class and assert(ROWS[family.class], family.class .. " was never compared")
    if rows then
      it(family.class .. " gives what transformers gave", function()
        for at, row in ipairs(rows) do
          tensa.threads(at == #rows and 2 or 1) -- once is enough to copy the recipe to workers
          local outputs = cases.run(write(row[1], row[3]), row[2], row[4])
          for _, field in ipairs { table.unpack(row, 5) } do
            local name, summary = field:match "(%S+) (.*)"
            assert.same({ true }, { pcall(recorded.check, summary, outputs[name]) },
              table.concat(row, " ", 2, 4) .. ": " .. name)
          end
        end
      end)
    end
  end

  it("of any kind gives a job each input's own values", function()
    tensa.threads(1)
    local tall, tiny = cases.drawing "tall", cases.drawing "rgba"
    for class, rows in pairs(ROWS) do
      local row = rows[#rows]
      local processor = preprocess.from_config(write(class, row[3]), { independent = true })
      local alone, together = processor(tall), processor { tall, tall }
      assert.is_nil(processor.pipeline.finish, class)
      for name, output in pairs(alone) do
        assert.equal(2 * #output, #together[name], class .. " " .. name)
        assert.is_true(output:equal(together[name][{ { 1, #output } }]), class .. " " .. name)
      end
      assert.is_table(processor(tiny))
    end
  end)

  for _, case in ipairs {
    { "LayoutLMv3", "{}", "apply_ocr = true is not supported" },
    { "Pix2Struct", '{"is_vqa": true}', "is_vqa = true is not supported" },
    { "Qwen2VL", '{"do_center_crop": true}', "do_center_crop = true is not supported" },
    { "Qwen2VL", '{"size": 224}', "size must be shortest_edge and longest_edge" },
    { "Mllama", '{"max_image_tiles": 1e9}', "max_image_tiles must be at most" },
    { "LlavaNext", '{"image_grid_pinpoints": [[1]]}', "image_grid_pinpoints must be a list" },
    { "DINOv3ViT", '{"resample": 4}', "resample must be from 0 to 3" },
    { "TimmWrapper", '{"pretrained_cfg": {"crop_mode": "rrc"}}', "crop_mode must be" },
  } do
    it(case[1] .. " refuses " .. case[2], function()
      fixtures.raises({ case[3] }, preprocess.from_config, write(case[1], case[2]))
    end)
  end
end)
