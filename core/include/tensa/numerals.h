// Numbers as decimal text, whatever the locale.
#ifndef TENSA_NUMERALS_H
#define TENSA_NUMERALS_H

#include "tensa/dtype.h"

#pragma GCC visibility push(default)

typedef struct {
  char text[64];
  size_t length;
} tensa_numeral;

// A float gets the fewest digits that read back as it, laid out as by Python's repr.
tensa_numeral tensa_spell_number(tensa_dtype dtype, const void *element);

// False unless the text, which a zero byte follows, is one value that fits the dtype. Spaces around
// it are ignored.
bool tensa_parse_number(const char *text, size_t length, tensa_dtype dtype, void *element);

#pragma GCC visibility pop
#endif
