// Python writes numbers that Jansson refuses: Infinity, -Infinity, NaN, and integers past 64 bits,
// such as the 1000000000000000019884624838656 in many a tokenizer_config.json.
#ifndef TENSA_BINDINGS_JSON_PYTHON_NUMBERS_H
#define TENSA_BINDINGS_JSON_PYTHON_NUMBERS_H

#include <lauxlib.h>

// Pushes a table, and then the text with a null in the place of each such number. The table holds
// the numbers by their place among that text's nulls: `[null, NaN]` gives {[2] = nan}.
void push_without_python_numbers(lua_State *L, const char *text, size_t length);

#endif
