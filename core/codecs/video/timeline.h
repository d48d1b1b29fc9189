// Which frames a video has and when each is shown. Headers often state neither, or state it
// wrongly.
#ifndef TENSA_CODECS_VIDEO_TIMELINE_H
#define TENSA_CODECS_VIDEO_TIMELINE_H

#include "codecs/video/stream_reader.h"
#include "codecs/video/video_file.h"

typedef struct {
  int64_t timestamp;
  int64_t key, key_place; // the key frame that it needs: its timestamp, and what to seek to
  bool is_hidden;         // decoded for the sake of others only
} timeline_entry;

typedef struct {
  timeline_entry *entries; // in the order of showing; the caller frees them
  int64_t count, capacity;
  int64_t origin, end; // the timestamps of time 0, and of the last entry's end
} timeline;

// Lists at least the frames of the wanted range, from the packets alone. Lists none if those lack
// the timestamps for it.
tensa_status list_packets(stream_reader *reader, const tensa_video_options *options, timeline *out);

// Lists the frames from the first to the end of the range by decoding them, and finds no keys.
tensa_status list_frames(stream_reader *reader, const tensa_video_options *options, timeline *out);

// The frames that were asked for, in order. One may be wanted several times in a row.
typedef struct {
  const stream_reader *reader;
  const timeline *frames;
  const tensa_video_options *options;
  int64_t first, end; // the entries of the range
  int64_t count;
} selection;

tensa_status select_frames(selection *wanted);
int64_t selected_entry(const selection *wanted, int64_t position);

#endif
