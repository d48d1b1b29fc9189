#include "text/rows.h"

#include <inttypes.h>

const row_template *template_for(const tokenizer *self, const batch_request *request) {
  return request->pairs ? &self->post_processor.pair : &self->post_processor.single;
}

size_t row_length(const tokenizer *self, const batch_request *request, const batch_row *row) {
  const row_template *template = template_for(self, request);
  size_t length = 0;
  for (size_t i = 0; i < template->count; i++) {
    template_source source = template->items[i].source;
    length += source == SPECIAL_TOKEN ? request->adds_special : row->parts[source].count;
  }
  return length;
}

// How many of the texts' own tokens fit in a row.
static int64_t room_in_row(const tokenizer *self, const batch_request *request) {
  return request->max_length - (int64_t)row_length(self, request, &(batch_row){0});
}

tensa_status check_lengths(const tokenizer *self, const batch_request *request) {
  if (request->max_length == 0)
    return request->stride < 0 ? TENSA_OK : TENSA_REJECT("a stride needs a max_length");
  int64_t room = room_in_row(self, request);
  if (room < 1)
    return TENSA_REJECT("max_length must be more than the %" PRId64 " special tokens",
                        request->max_length - room);
  if (request->stride >= room)
    return TENSA_REJECT("the stride must be less than %" PRId64
                        ", which is max_length without the special tokens",
                        room);
  return TENSA_OK;
}

static token_range window(const tokenizer *self, token_range whole, size_t skipped, size_t most) {
  size_t rest = whole.count - skipped, count = rest < most ? rest : most;
  return (token_range){whole.first + (self->cuts_left ? rest - count : skipped), count};
}

// The longer text gives way, until both have half of the room.
static batch_row truncated(const tokenizer *self, batch_row row, size_t room) {
  size_t shorter = row.parts[0].count > row.parts[1].count;
  row.parts[shorter] = window(self, row.parts[shorter], 0, room / 2);
  row.parts[!shorter] = window(self, row.parts[!shorter], 0, room - row.parts[shorter].count);
  return row;
}

// Of a pair, the first text is a question, which is whole in every window of the second.
static tensa_status add_windows(const tokenizer *self, const batch_request *request,
                                batch_row whole, size_t room, row_list *out) {
  size_t moving = request->pairs ? SECOND_TEXT : FIRST_TEXT, stride = (size_t)request->stride;
  size_t fixed = whole.parts[!moving].count;
  if (fixed + stride >= room)
    return TENSA_REJECT("its %zu tokens and a stride of %zu leave no room for its pair", fixed,
                        stride);
  for (size_t skipped = 0;; skipped += room - fixed - stride) {
    batch_row row = whole;
    row.parts[moving] = window(self, whole.parts[moving], skipped, room - fixed);
    APPEND(*out, row);
    if (skipped + row.parts[moving].count == whole.parts[moving].count) return TENSA_OK;
  }
}

tensa_status add_rows(const tokenizer *self, const batch_request *request, batch_row whole,
                      row_list *out) {
  size_t room = request->max_length ? (size_t)room_in_row(self, request) : SIZE_MAX;
  bool fits = whole.parts[0].count + whole.parts[1].count <= room;
  if (!fits && request->stride >= 0) return add_windows(self, request, whole, room, out);
  APPEND(*out, fits ? whole : truncated(self, whole, room));
  return TENSA_OK;
}
