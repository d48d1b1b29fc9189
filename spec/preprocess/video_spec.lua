local fixtures = require "spec.preprocess.fixtures"
local preprocess = require "tensa.preprocess"
local tensa = require "tensa"
local video = require "tensa.video"

local raises = fixtures.raises

describe("a video processor", function()
  local folder, path
  lazy_setup(function()
    folder = fixtures.make()
    path = folder:path "clip.mkv"
    fixtures.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc2=s=24x16:r=10:d=1",
      "-c:v", "ffv1", path)
  end)
  lazy_teardown(function() folder:remove() end)
  after_each(function() os.remove(folder:path "video_preprocessor_config.json") end)

  local QWEN = [[{"image_processor_type": "Qwen2VLImageProcessor", "patch_size": 2,
    "do_resize": false, "do_rescale": false, "do_normalize": false}]]

  local function from(config, options)
    folder:write("preprocessor_config.json", config)
    return preprocess.from_config(folder.folder, options)
  end

  it("orders Qwen2-VL's patches by time and block, and repeats an odd last frame", function()
    local frames = fixtures.noise(3 * 4, 8):reshape(3, 4, 8, 3)
    local outputs = from(QWEN, { family = "qwen2_vl_video" }) { frames, frames }
    assert.same({ { 2, 2, 4 }, { 2, 2, 4 } }, outputs.video_grid_thw:to_table())
    assert.same({ 32, 24 }, outputs.pixel_values_videos.shape)
    for patch = 0, 15 do
      for at = 0, 23 do
        local time = math.min(patch // 8 * 2 + at // 4 % 2, 2)
        local y, x = patch // 2 % 2 * 2 + at // 2 % 2, patch // 4 % 2 * 4 + patch % 2 * 2 + at % 2
        assert.equal(frames[{ time + 1, y + 1, x + 1, at // 8 + 1 }],
          outputs.pixel_values_videos[{ patch + 1, at + 1 }])
      end
    end
  end)

  it("gives VideoMAE what its image processor gives for the frames", function()
    local config = [[{"image_processor_type": "VideoMAEImageProcessor", "size": 9, "crop_size": 8}]]
    local expected = from(config, { backend = "torchvision" })((video.load(path, { frames = 4 })))
    fixtures.assert_same(tensa.concat({ expected.pixel_values, expected.pixel_values }, 1),
      from(config, { frames = 4 }) { path, path }.pixel_values)
  end)

  it("follows the video's own config, and samples as that or an option says", function()
    local function grid(options) return from(QWEN, options)(path).video_grid_thw[1]:to_table() end
    assert.same({ 5, 8, 12 }, grid())
    assert.same({ 2, 8, 12 }, grid { fps = 4 })
    folder:write("video_preprocessor_config.json", [[{"patch_size": 4, "do_resize": false,
      "video_processor_type": "Qwen2VLVideoProcessor", "do_sample_frames": true, "num_frames": 7}]])
    assert.same({ 4, 4, 6 }, grid())
    assert.same({ 1, 4, 6 }, grid { frames = 2 })
    assert.same({ { 1, 2, 2 } }, from(QWEN)(fixtures.noise(4, 4)).image_grid_thw:to_table())
  end)

  it("runs as a job", function()
    from(QWEN)
    fixtures.run("lua5.4", "bindings/bin/tensa", "preprocess", "--config", folder.folder,
      "--family", "qwen2_vl_video", "--frames", "4", path, "-o", folder:path "out.safetensors")
    local outputs = tensa.load(folder:path "out.safetensors")
    assert.same({ { 2, 8, 12 } }, outputs.video_grid_thw:to_table())
  end)

  it("refuses what it cannot follow", function()
    for config, cause in pairs {
      ['{"video_processor_type": "Qwen3VLVideoProcessor"}'] = "Qwen3VLVideoProcessor",
      ['{"do_sample_frames": true, "fps": 2}'] = "fps = 2 is not supported",
      ['{"cap_pixels_per_frame": true}'] = "cap_pixels_per_frame",
    } do
      folder:write("video_preprocessor_config.json", config)
      raises({ cause }, from(QWEN), path)
    end
    raises({ "{frames, height, width, 3}" },
      from('{"video_processor_type": "VideoMAEVideoProcessor", "size": 4}'), fixtures.noise(4, 4))
    raises({ "frames is only for video" }, from, '{"image_processor_type": "ViTImageProcessor"}',
      { frames = 2 })
  end)
end)
