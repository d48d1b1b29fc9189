// A batch on all cores. Each task encodes some neighbouring texts; once the longest row is known,
// it writes their rows of the padded tensors.
#include <inttypes.h>
#include <stdio.h>

#include "text/rows.h"

// A task's work: enough to be worth waking a thread, and little enough to share a batch evenly.
enum { TASK_BYTES = 16 << 10, BYTES_PER_TEXT = 16 };

typedef struct {
  token_list tokens;
  row_list rows;
  size_t longest;
} encoded_texts;

typedef struct {
  int64_t first_text, end_text, first_row;
  encoded_texts encoded;
  tensa_status status;
  char message[PRINTABLE_CAPACITY]; // the last error belongs to the task's thread
} batch_task;

typedef struct {
  const tokenizer *tokenizer;
  const batch_request *request;
  LIST(batch_task) tasks;
  int64_t width;
  int64_t *outputs[BATCH_OUTPUTS]; // NULL where not wanted
} batch_job;

static utf8_text text_at(const batch_request *request, int64_t position, size_t part) {
  return part == FIRST_TEXT ? request->texts[position] : request->pairs[position];
}

static tensa_status about_text(const batch_request *request, int64_t position, size_t part,
                               tensa_status status) {
  if (status != TENSA_INVALID || (request->count == 1 && !request->pairs)) return status;
  return TENSA_REJECT("%s %" PRId64 ": %s", part == FIRST_TEXT ? "text" : "pair", position + 1,
                      tensa_last_error());
}

static tensa_status encode_position(const batch_job *job, encoder *encoder, int64_t position,
                                    encoded_texts *out) {
  const batch_request *request = job->request;
  batch_row whole = {.source = position};
  for (size_t part = 0; part < (request->pairs ? 2 : 1); part++) {
    size_t first = out->tokens.count;
    tensa_status status = encode_text(encoder, text_at(request, position, part));
    TENSA_TRY(about_text(request, position, part, status));
    whole.parts[part] = (token_range){first, out->tokens.count - first};
  }
  size_t first_row = out->rows.count;
  tensa_status status = add_rows(job->tokenizer, request, whole, &out->rows);
  TENSA_TRY(about_text(request, position, FIRST_TEXT, status));
  size_t length = row_length(job->tokenizer, request, &out->rows.items[first_row]);
  if (length > out->longest) out->longest = length;
  return TENSA_OK;
}

static void encode_task(void *context, int64_t index) {
  const batch_job *job = context;
  batch_task *task = &job->tasks.items[index];
  encoded_texts encoded = {0};
  encoder encoder = {job->tokenizer, job->request->wants_offsets, .tokens = &encoded.tokens};
  tensa_status status = TENSA_OK;
  for (int64_t position = task->first_text; status == TENSA_OK && position < task->end_text;)
    status = encode_position(job, &encoder, position++, &encoded);
  if (status != TENSA_OK) snprintf(task->message, sizeof task->message, "%s", tensa_last_error());
  task->status = status;
  task->encoded = encoded;
  encoder_release(&encoder);
}

// Offsets are for string.sub: from 1, and inclusive. A token that is not in the text has {0, 0}.
static void write_cell(const batch_job *job, int64_t cell, uint32_t id, uint32_t type_id,
                       bool is_padding, const span *place) {
  int64_t *const *outputs = job->outputs;
  outputs[INPUT_IDS][cell] = id;
  outputs[ATTENTION_MASK][cell] = !is_padding;
  if (outputs[TOKEN_TYPE_IDS]) outputs[TOKEN_TYPE_IDS][cell] = type_id;
  if (!outputs[OFFSETS]) return;
  outputs[OFFSETS][2 * cell] = place ? place->start + 1 : 0;
  outputs[OFFSETS][2 * cell + 1] = place ? place->end : 0;
}

static void write_row(const batch_job *job, const token *tokens, const batch_row *row,
                      int64_t index) {
  const tokenizer *self = job->tokenizer;
  const batch_request *request = job->request;
  const row_template *template = template_for(self, request);
  int64_t cell = index * job->width, end = cell + job->width;
  if (request->padding == PAD_AS_CONFIGURED ? self->pads_left : request->padding == PAD_LEFT)
    for (int64_t start = end - (int64_t)row_length(self, request, row); cell < start;)
      write_cell(job, cell++, self->pad_id, 0, true, NULL);
  for (const template_item *item = template->items; item < template->items + template->count;
       item++) {
    if (item->source == SPECIAL_TOKEN) {
      if (request->adds_special) write_cell(job, cell++, item->id, item->type_id, false, NULL);
      continue;
    }
    utf8_text text = text_at(request, row->source, item->source);
    for (size_t i = 0; i < row->parts[item->source].count; i++) {
      token next = tokens[row->parts[item->source].first + i];
      if (request->wants_offsets) next.place = final_place(self, text, next, i == 0);
      write_cell(job, cell++, next.id, item->type_id, false, &next.place);
    }
  }
  while (cell < end) write_cell(job, cell++, self->pad_id, 0, true, NULL);
  if (job->outputs[ROW_SOURCES]) job->outputs[ROW_SOURCES][index] = row->source + 1;
}

static void write_task(void *context, int64_t index) {
  const batch_job *job = context;
  const batch_task *task = &job->tasks.items[index];
  for (size_t i = 0; i < task->encoded.rows.count; i++)
    write_row(job, task->encoded.tokens.items, &task->encoded.rows.items[i],
              task->first_row + (int64_t)i);
}

static tensa_status plan_tasks(batch_job *job) {
  const batch_request *request = job->request;
  for (int64_t first = 0, end = 0; first < request->count; first = end) {
    for (size_t bytes = 0; end < request->count && bytes < TASK_BYTES; end++)
      bytes += BYTES_PER_TEXT + request->texts[end].length +
               (request->pairs ? request->pairs[end].length : 0);
    APPEND(job->tasks, (batch_task){.first_text = first, .end_text = end});
  }
  return TENSA_OK;
}

static tensa_status make_outputs(batch_job *job, int64_t rows, tensa_tensor *const *out) {
  const int ranks[BATCH_OUTPUTS] = {[INPUT_IDS] = 2,
                                    [ATTENTION_MASK] = 2,
                                    [TOKEN_TYPE_IDS] = job->tokenizer->gives_type_ids ? 2 : 0,
                                    [OFFSETS] = job->request->wants_offsets ? 3 : 0,
                                    [ROW_SOURCES] = job->request->stride >= 0 ? 1 : 0};
  for (int i = 0; i < BATCH_OUTPUTS; i++) {
    if (ranks[i] == 0) continue;
    tensa_shape shape = {ranks[i], {rows, job->width, 2}};
    TENSA_TRY(tensa_empty(&shape, TENSA_INT64, tensa_cpu(), out[i]));
    job->outputs[i] = tensa_host_data(out[i]);
  }
  return TENSA_OK;
}

static tensa_status run_batch(batch_job *job, tensa_tensor *const *out) {
  TENSA_TRY(check_lengths(job->tokenizer, job->request));
  TENSA_TRY(plan_tasks(job));
  tensa_parallel_for((int64_t)job->tasks.count, encode_task, job);
  int64_t rows = 0;
  for (size_t i = 0; i < job->tasks.count; i++) {
    batch_task *task = &job->tasks.items[i];
    if (task->status != TENSA_OK) return TENSA_FAIL(task->status, "%s", task->message);
    task->first_row = rows;
    rows += (int64_t)task->encoded.rows.count;
    if ((int64_t)task->encoded.longest > job->width) job->width = (int64_t)task->encoded.longest;
  }
  TENSA_TRY(make_outputs(job, rows, out));
  tensa_parallel_for((int64_t)job->tasks.count, write_task, job);
  return TENSA_OK;
}

tensa_status tokenize_batch(const tokenizer *self, const batch_request *request,
                            tensa_tensor *const out[BATCH_OUTPUTS]) {
  batch_job job = {.tokenizer = self, .request = request};
  tensa_status status = run_batch(&job, out);
  for (size_t i = 0; i < job.tasks.count; i++) {
    free(job.tasks.items[i].encoded.tokens.items);
    free(job.tasks.items[i].encoded.rows.items);
  }
  free(job.tasks.items);
  return status;
}
