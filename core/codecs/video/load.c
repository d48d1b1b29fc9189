// From a file to the frames that were asked for. The packets' timestamps tell which those are, and
// only they and the frames since their key frames are decoded. A file whose timestamps are missing
// or prove wrong is decoded from its beginning instead, once to list the frames and once to take
// them.
#include <inttypes.h>
#include <stdlib.h>

#include "base/integers.h"
#include "codecs/video/frame_converter.h"
#include "codecs/video/timeline.h"
#include "tensa/copy.h"
#include "tensa/view.h"

static const format_set video_formats = {FORMAT_FFMPEG | FORMAT_GIF | FORMAT_OGG, "a video"};

typedef struct {
  stream_reader reader;
  timeline list;
  frame_converter converter;
  bool trusts_timestamps; // cleared when they prove wrong
  int64_t current;        // the entry of the reader's frame, or -1
  tensa_tensor frames, times;
} video_reader;

static tensa_status advance_by_timestamps(video_reader *video, int64_t to) {
  stream_reader *reader = &video->reader;
  const timeline_entry *entries = video->list.entries, *wanted = &entries[to];
  if (video->current < 0 || wanted->key > entries[video->current + 1].timestamp) {
    reader->earliest_key = wanted->key;
    video->trusts_timestamps =
        wanted->key != AV_NOPTS_VALUE && seek_stream(reader, wanted->key_place);
    if (!video->trusts_timestamps) return TENSA_OK;
  }
  do TENSA_TRY(read_frame(reader));
  while (!reader->has_ended && reader->frame->pts < wanted->timestamp);
  video->trusts_timestamps = !reader->has_ended && reader->frame->pts == wanted->timestamp;
  return TENSA_OK;
}

static tensa_status advance_by_counting(video_reader *video, int64_t to) {
  for (int64_t at = video->current; at < to; at++) TENSA_TRY(read_frame(&video->reader));
  return video->reader.has_ended ? BAD_FILE("the file changed while it was read") : TENSA_OK;
}

static tensa_status check_pixel_count(int64_t count, int64_t height, int64_t width, int64_t limit) {
  if (count <= limit / larger(height * width, 1)) return TENSA_OK;
  return BAD_FILE("%" PRId64 " frames of %" PRId64 " x %" PRId64
                  " pixels are more than the limit of "
                  "%" PRId64 "; take fewer with frames, fps or duration, or raise max_pixels",
                  count, width, height, limit);
}

static tensa_status allocate_results(video_reader *video, const selection *wanted) {
  const int64_t *size = video->converter.upright.shape.size;
  TENSA_TRY(check_pixel_count(wanted->count, size[0], size[1], wanted->options->max_pixels));
  TENSA_TRY(tensa_empty(&(tensa_shape){4, {wanted->count, size[0], size[1], 3}}, TENSA_UINT8,
                        tensa_cpu(), &video->frames));
  return tensa_empty(&(tensa_shape){1, {wanted->count}}, TENSA_FLOAT64, tensa_cpu(), &video->times);
}

static tensa_status store_frame(const video_reader *video, int64_t position) {
  double *times = tensa_host_data(&video->times);
  times[position] = seconds_between(&video->reader, video->list.origin,
                                    video->list.entries[video->current].timestamp);
  tensa_tensor row = video->frames;
  tensa_narrow(&row, 0, position, 1);
  return tensa_assign(&row, &video->converter.upright);
}

static tensa_status take_frames(video_reader *video, const tensa_video_options *options) {
  selection wanted = {&video->reader, &video->list, .options = options};
  TENSA_TRY(select_frames(&wanted));
  bool uses_timestamps = video->trusts_timestamps;
  video->current = -1;
  for (int64_t position = 0; position < wanted.count; position++) {
    int64_t entry = selected_entry(&wanted, position);
    if (entry != video->current) {
      TENSA_TRY((uses_timestamps ? advance_by_timestamps : advance_by_counting)(video, entry));
      if (uses_timestamps && !video->trusts_timestamps) break;
      TENSA_TRY(convert_frame(&video->converter, &video->reader));
      video->current = entry;
    }
    if (position == 0) TENSA_TRY(allocate_results(video, &wanted));
    TENSA_TRY(store_frame(video, position));
  }
  return TENSA_OK;
}

static tensa_status read_video(video_reader *video, const tensa_video_options *options) {
  stream_reader *reader = &video->reader;
  TENSA_TRY(open_stream_reader(reader));
  const AVCodecParameters *stated = reader->stream->codecpar;
  TENSA_TRY(check_pixel_count(1, stated->height, stated->width, options->max_pixels));
  TENSA_TRY(list_packets(reader, options, &video->list));
  video->trusts_timestamps = video->list.count > 0;
  if (video->trusts_timestamps) TENSA_TRY(take_frames(video, options));
  if (video->trusts_timestamps) return TENSA_OK;
  TENSA_TRY(open_stream_reader(reader));
  TENSA_TRY(list_frames(reader, options, &video->list));
  TENSA_TRY(open_stream_reader(reader));
  return take_frames(video, options);
}

static tensa_status load(media_file *file, const tensa_video_options *options, tensa_tensor *frames,
                         tensa_tensor *times) {
  // FFmpeg counts the padding of its frames too, so its own limit is only a backstop.
  int64_t backstop = larger(options->max_pixels, PIXELS_OF_8K);
  video_reader video = {.reader = {file, AVMEDIA_TYPE_VIDEO, .max_pixels = backstop}};
  tensa_status status = read_video(&video, options);
  if (status == TENSA_OK) tensa_share(&video.frames, frames), tensa_share(&video.times, times);
  tensa_release(&video.frames);
  tensa_release(&video.times);
  close_frame_converter(&video.converter);
  close_stream_reader(&video.reader);
  free(video.list.entries);
  return status;
}

tensa_status tensa_video_decode(const void *bytes, size_t size, const tensa_video_options *options,
                                tensa_tensor *frames, tensa_tensor *times) {
  media_file file = media_in_memory(bytes, size);
  media_format format;
  TENSA_TRY(media_expect_format(&file, &video_formats, &format));
  return load(&file, options, frames, times);
}

tensa_status tensa_video_load(const char *path, const tensa_video_options *options,
                              tensa_tensor *frames, tensa_tensor *times) {
  media_file file;
  tensa_status status = open_media_file(path, &video_formats, &file);
  if (status == TENSA_OK) status = load(&file, options, frames, times);
  return close_media_file(&file, path, status);
}
