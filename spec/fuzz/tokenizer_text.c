// Takes a byte that chooses one of the tokenizers in spec/text/recorded, and a text for it.
#include <glob.h>
#include <stdio.h>

#include "tokenizer_checks.h"

enum { MOST_TOKENIZERS = 32, MOST_FILE_BYTES = 1 << 16 };

static tokenizer *tokenizers[MOST_TOKENIZERS];
static bool is_lossless[MOST_TOKENIZERS];
static size_t count;

// scripts/fuzz runs in the folder core.
static void load_tokenizers(void) {
  static char json[MOST_FILE_BYTES];
  glob_t found;
  assert(glob("../spec/text/recorded/*.json", 0, NULL, &found) == 0);
  for (; count < found.gl_pathc && count < MOST_TOKENIZERS; count++) {
    FILE *file = fopen(found.gl_pathv[count], "rb");
    assert(file);
    utf8_text text = {json, fread(json, 1, sizeof json, file)};
    fclose(file);
    assert(tokenizer_load(text, &(tokenizer_config){0}, &tokenizers[count]) == TENSA_OK);
    is_lossless[count] = strstr(found.gl_pathv[count], "llama3.json") != NULL;
  }
  globfree(&found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (count == 0) load_tokenizers();
  if (size == 0 || count == 0) return 0;
  utf8_text text = {(const char *)data + 1, size - 1};
  size_t chosen = data[0] % count;
  // Some added tokens swallow the white space beside them.
  bool comes_back = is_lossless[chosen] && !memchr(text.bytes, '<', text.length);
  bool is_encoded = check_text(tokenizers[chosen], text, comes_back);
  assert(is_encoded == (valid_length(text) == text.length));
  return 0;
}
