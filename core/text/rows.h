// Which of a text's tokens go into which row of a batch.
#ifndef TENSA_TEXT_ROWS_H
#define TENSA_TEXT_ROWS_H

#include "text/stages.h"

typedef struct {
  size_t first, count;
} token_range;

typedef struct {
  int64_t source;       // the text's position in the request
  token_range parts[2]; // of the text and of its pair
} batch_row;

typedef LIST(batch_row) row_list;

const row_template *template_for(const tokenizer *self, const batch_request *request);
size_t row_length(const tokenizer *self, const batch_request *request, const batch_row *row);

// Rejects a max_length or a stride that no text could meet.
tensa_status check_lengths(const tokenizer *self, const batch_request *request);

// Appends the row, cut to max_length; or with a stride, its windows.
tensa_status add_rows(const tokenizer *self, const batch_request *request, batch_row whole,
                      row_list *out);

#endif
