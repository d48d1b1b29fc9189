// A tokenizer as a Lua value.
#ifndef TENSA_BINDINGS_TOKENIZER_HANDLE_H
#define TENSA_BINDINGS_TOKENIZER_HANDLE_H

#include "support/arguments.h"
#include "text/tokenizer.h"

// The first argument. A finalizer may close it during any allocation, so the result is not kept.
const tokenizer *check_tokenizer(lua_State *L);

// Empty unless the value is a string.
utf8_text to_text(lua_State *L, int index);

// Pushes a builder that is released when the calling function returns or raises.
builder *push_builder(lua_State *L);

int encode_one(lua_State *L);
int encode_batch(lua_State *L);
int decode_ids(lua_State *L);

#endif
