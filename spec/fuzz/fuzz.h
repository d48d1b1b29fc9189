// What the libFuzzer targets share. scripts/fuzz builds and runs them.
#ifndef TENSA_SPEC_FUZZ_H
#define TENSA_SPEC_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "tensa/status.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Wide enough that an oracle need not think about overflow.
typedef __int128 wide;

// The latest error must be UTF-8 without a control character, as the C library judges it.
static inline void check_message(void) {
  static const char *locale;
  if (!locale) locale = setlocale(LC_CTYPE, "C.UTF-8");
  assert(locale);
  wchar_t characters[2048];
  size_t count = mbstowcs(characters, tensa_last_error(), sizeof characters / sizeof *characters);
  assert(count > 0 && count < sizeof characters / sizeof *characters);
  for (size_t i = 0; i < count; i++) {
    bool is_separator = characters[i] == 0x2028 || characters[i] == 0x2029; // terminals print these
    assert(!iswcntrl((wint_t)characters[i]) || is_separator);
  }
}

#endif
