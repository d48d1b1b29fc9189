// Loading many files at once, with a thread to each.
#include <stdio.h>

#include "codecs/audio/audio_file.h"
#include "tensa/copy.h"
#include "tensa/view.h"

typedef struct {
  tensa_audio_input *inputs;
  int64_t rate, longest;
} batch;

// Copies the start of a long recording, so that the rest is not held until the batch ends.
static tensa_status load_start(const batch *job, const char *path, tensa_tensor *out) {
  TENSA_SCOPED tensa_tensor samples = {0};
  int64_t rate = 0;
  TENSA_TRY(tensa_audio_load(path, job->rate, TENSA_LIMIT_BY_SIZE, &samples, &rate));
  if (samples.shape.size[0] <= job->longest) return tensa_contiguous(&samples, out);
  tensa_narrow(&samples, 0, 0, job->longest);
  return tensa_clone(&samples, out);
}

static void load_input(void *context, int64_t index) {
  const batch *job = context;
  tensa_audio_input *input = &job->inputs[index];
  if (input->was_tried && input->status != TENSA_NO_MEMORY) return;
  input->was_tried = true;
  input->status = load_start(job, input->path, input->samples);
  if (input->status != TENSA_OK)
    (void)snprintf(input->cause, sizeof input->cause, "%s", tensa_last_error());
}

tensa_status tensa_audio_load_each(tensa_audio_input *inputs, int64_t count, int64_t rate,
                                   int64_t longest) {
  tensa_parallel_for(count, load_input, &(batch){inputs, rate, longest});
  for (int64_t i = 0; i < count; i++)
    if (inputs[i].status == TENSA_NO_MEMORY)
      return TENSA_FAIL(TENSA_NO_MEMORY, "%s", inputs[i].cause);
  return TENSA_OK;
}
