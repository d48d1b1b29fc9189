// Takes a tokenizer.json. One that loads must then encode and decode some awkward texts.
#include "tokenizer_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const utf8_text texts[] = {LITERAL(""), LITERAL(" ab  Aab<s> b, 12\r\n"),
                             LITERAL("e\u0301\u0323\ufb01 \u4eca\0\U0001f916 <s>")};
  tokenizer *loaded = NULL;
  if (tokenizer_load((utf8_text){(const char *)data, size}, &(tokenizer_config){0}, &loaded)) {
    check_message();
    return 0;
  }
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) check_text(loaded, texts[i], false);
  tokenizer_release(loaded);
  return 0;
}
