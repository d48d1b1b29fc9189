// The last stage: the special tokens around a text, or around a pair of them.
#ifndef TENSA_TEXT_POST_PROCESSOR_H
#define TENSA_TEXT_POST_PROCESSOR_H

#include "text/settings.h"

typedef enum { FIRST_TEXT, SECOND_TEXT, SPECIAL_TOKEN } template_source;

typedef struct {
  template_source source;
  uint32_t id, type_id; // the first is a special token's
} template_item;

typedef LIST(template_item) row_template;

typedef struct {
  row_template single, pair;
  bool trims_offsets; // a token's place leaves out its white space
  bool keeps_prefix_space;
} post_processor;

tensa_status read_post_processor(const json_t *component, post_processor *out);
void post_processor_release(post_processor *self);

#endif
