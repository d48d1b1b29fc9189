// The first stage: cleaning a text, and bringing it to the form that the vocabulary was made from.
#ifndef TENSA_TEXT_NORMALIZER_H
#define TENSA_TEXT_NORMALIZER_H

#include "text/rewrite.h"

typedef LIST(rewrite) normalizer;

tensa_status read_normalizer(const json_t *component, normalizer *out);
void normalizer_release(normalizer *self);

// Replaces `text` by a passage that lies in one of the builders.
tensa_status normalize(const normalizer *self, rewrite_room *room, builder builders[2],
                       passage *text);

#endif
