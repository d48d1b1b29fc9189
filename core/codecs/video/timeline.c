#include "codecs/video/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "base/integers.h"

enum { LONGEST_REORDERING = 32 }; // packets

static tensa_status add_entry(timeline *list, timeline_entry entry, int64_t duration) {
  if (list->count == list->capacity) {
    int64_t capacity = 2 * list->capacity + 256;
    timeline_entry *grown = realloc(list->entries, (size_t)capacity * sizeof *grown);
    if (!grown) return OUT_OF_MEMORY();
    list->entries = grown, list->capacity = capacity;
  }
  list->entries[list->count++] = entry;
  if (!entry.is_hidden) list->end = larger(list->end, av_sat_add64(entry.timestamp, duration));
  return TENSA_OK;
}

static bool is_past_range(const stream_reader *reader, const tensa_video_options *options,
                          const timeline *list, int64_t timestamp) {
  return seconds_between(reader, list->origin, timestamp) > options->start + options->duration;
}

// Leaves the reader at a key frame's packet that is not after `start`.
static tensa_status find_first_packet(stream_reader *reader, int64_t start, bool is_at_beginning) {
  if (!is_at_beginning) {
    bool is_found = seek_stream(reader, start) && read_packet(reader) == TENSA_OK;
    int64_t timestamp = reader->packet->pts;
    if (is_found && timestamp != AV_NOPTS_VALUE && timestamp <= start) return TENSA_OK;
    TENSA_TRY(open_stream_reader(reader));
  }
  return read_packet(reader);
}

static int by_timestamp(const void *a, const void *b) {
  int64_t left = ((const timeline_entry *)a)->timestamp,
          right = ((const timeline_entry *)b)->timestamp;
  return (left > right) - (left < right);
}

// Gives each entry the latest key frame that is shown no later, and drops the hidden ones.
static void link_to_keys(timeline *list) {
  qsort(list->entries, (size_t)list->count, sizeof *list->entries, by_timestamp);
  timeline_entry key = {.key = AV_NOPTS_VALUE};
  int64_t shown = 0;
  for (int64_t at = 0, previous = AV_NOPTS_VALUE; at < list->count; at++) {
    timeline_entry entry = list->entries[at];
    if (entry.timestamp == previous) {
      shown = 0;
      break;
    }
    previous = entry.timestamp;
    if (entry.key != AV_NOPTS_VALUE) key = entry;
    entry.key = key.key, entry.key_place = key.key_place;
    if (!entry.is_hidden) list->entries[shown++] = entry;
  }
  list->count = shown;
}

tensa_status list_packets(stream_reader *reader, const tensa_video_options *options,
                          timeline *out) {
  *out = (timeline){.origin = reader->stream->start_time, .end = INT64_MIN};
  if (out->origin == AV_NOPTS_VALUE) return TENSA_OK;
  int64_t start = timestamp_after(reader, out->origin, options->start);
  TENSA_TRY(find_first_packet(reader, start, start == out->origin));
  const AVPacket *packet = reader->packet;
  for (int past_range = 0; !reader->has_ended && past_range < LONGEST_REORDERING;) {
    if (packet->pts == AV_NOPTS_VALUE) {
      out->count = 0;
      return TENSA_OK;
    }
    timeline_entry entry = {
        .timestamp = packet->pts,
        .key = packet->flags & AV_PKT_FLAG_KEY ? packet->pts : AV_NOPTS_VALUE,
        .key_place =
            packet->dts == AV_NOPTS_VALUE ? packet->pts : smaller(packet->dts, packet->pts),
        .is_hidden = packet->flags & AV_PKT_FLAG_DISCARD,
    };
    TENSA_TRY(add_entry(out, entry, packet->duration));
    past_range = is_past_range(reader, options, out, packet->pts) ? past_range + 1 : 0;
    TENSA_TRY(read_packet(reader));
  }
  if (out->count > 0) link_to_keys(out);
  return TENSA_OK;
}

tensa_status list_frames(stream_reader *reader, const tensa_video_options *options, timeline *out) {
  *out = (timeline){.entries = out->entries, .capacity = out->capacity, .end = INT64_MIN};
  AVRational rate = av_guess_frame_rate(reader->container, reader->stream, NULL);
  int64_t period = rate.num > 0 ? larger(timestamp_after(reader, 0, 1 / av_q2d(rate)), 1) : 1;
  for (int64_t previous = AV_NOPTS_VALUE;;) {
    TENSA_TRY(read_frame(reader));
    if (reader->has_ended) return TENSA_OK;
    int64_t timestamp = reader->frame->best_effort_timestamp;
    if (timestamp <= previous) timestamp = out->count > 0 ? av_sat_add64(previous, period) : 0;
    if (out->count == 0) out->origin = timestamp;
    TENSA_TRY(add_entry(out, (timeline_entry){.timestamp = timestamp}, period));
    if (is_past_range(reader, options, out, timestamp)) return TENSA_OK;
    previous = timestamp;
  }
}

// Containers round their timestamps, to milliseconds at worst.
static double slack(const selection *wanted) {
  return fmin(seconds_between(wanted->reader, 0, 1), 1e-3) / 2 + 1e-9;
}

static int64_t entries_before(const selection *wanted, double seconds) {
  const timeline *list = wanted->frames;
  int64_t low = 0;
  for (int64_t high = list->count; low < high;) {
    int64_t middle = (low + high) / 2;
    if (seconds_between(wanted->reader, list->origin, list->entries[middle].timestamp) < seconds)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

tensa_status select_frames(selection *wanted) {
  const tensa_video_options *options = wanted->options;
  const timeline *list = wanted->frames;
  if (list->count == 0) return BAD_FILE("the video is empty or truncated: it has no frames");
  double length = seconds_between(wanted->reader, list->origin, list->end);
  // The last frame counts even if it states no duration.
  int64_t last = list->entries[list->count - 1].timestamp;
  length = fmax(length, seconds_between(wanted->reader, list->origin, last) + 4 * slack(wanted));
  double span = fmin(options->duration, length - options->start);
  if (options->start >= length - slack(wanted))
    return BAD_FILE("the video ends at %g s, and start is %g s", length, options->start);
  wanted->first = entries_before(wanted, options->start - slack(wanted));
  wanted->end = entries_before(wanted, options->start + span - slack(wanted));
  if (wanted->end <= wanted->first) { // one frame is shown throughout
    wanted->end = larger(entries_before(wanted, options->start + slack(wanted)), 1);
    wanted->first = wanted->end - 1;
  }
  wanted->count = options->frames > 0 ? options->frames : wanted->end - wanted->first;
  if (options->fps > 0)
    wanted->count = llround(fmin(fmax(ceil((span - 2 * slack(wanted)) * options->fps), 1), 0x1p62));
  return TENSA_OK;
}

int64_t selected_entry(const selection *wanted, int64_t position) {
  const tensa_video_options *options = wanted->options;
  if (options->fps == 0) // as transformers samples them
    return wanted->first +
           av_rescale_rnd(position, wanted->end - wanted->first, wanted->count, AV_ROUND_DOWN);
  double seconds = options->start + (double)position / options->fps;
  return larger(entries_before(wanted, seconds + slack(wanted)) - 1, 0);
}
