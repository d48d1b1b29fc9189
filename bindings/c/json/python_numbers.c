#include "python_numbers.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { SAFE_DIGITS = 18 }; // every integer with this many fits 64 bits

static const char *end_of_string(const char *quote, const char *end) {
  const char *at = quote + 1;
  while (at < end && *at != '"') at += *at == '\\' && at + 1 < end ? 2 : 1;
  return at < end ? at + 1 : end;
}

static bool is_word(const char *start, size_t length, const char *word) {
  return length == strlen(word) && memcmp(start, word, length) == 0;
}

static bool is_long_integer(const char *word, size_t length) {
  size_t sign = *word == '-';
  return length > SAFE_DIGITS && word[sign] != '0' &&
         sign + strspn(word + sign, "0123456789") == length;
}

// NaN stands for itself, so the result says whether the word is one of Python's numbers.
static bool parse_word(lua_State *L, const char *word, size_t length, double *out) {
  bool is_negative = *word == '-';
  *out = *word == 'N' ? NAN : is_negative ? -INFINITY : INFINITY;
  if (is_word(word, length, "NaN") || is_word(word + is_negative, length - is_negative, "Infinity"))
    return true;
  if (!is_long_integer(word, length)) return false;
  int top = lua_gettop(L);
  bool is_float = lua_stringtonumber(L, lua_pushlstring(L, word, length)) && !lua_isinteger(L, -1);
  *out = lua_tonumber(L, -1);
  lua_settop(L, top);
  return is_float;
}

// The text is a Lua string, so a zero byte follows it.
void push_without_python_numbers(lua_State *L, const char *text, size_t length) {
  lua_newtable(L);
  int numbers = lua_gettop(L);
  luaL_Buffer plain;
  luaL_buffinit(L, &plain);
  const char *end = text + length, *copied = text;
  lua_Integer nulls = 0;
  for (const char *at = text; at < end;) {
    size_t word = strcspn(at, "\"{}[],: \t\r\n");
    double number = 0;
    if (word == 0) {
      at = *at == '"' ? end_of_string(at, end) : at + 1;
      continue;
    }
    nulls += is_word(at, word, "null");
    if (parse_word(L, at, word, &number)) {
      lua_pushnumber(L, number);
      lua_rawseti(L, numbers, ++nulls);
      luaL_addlstring(&plain, copied, (size_t)(at - copied));
      luaL_addstring(&plain, "null");
      copied = at + word;
    }
    at += word;
  }
  luaL_addlstring(&plain, copied, (size_t)(end - copied));
  luaL_pushresult(&plain);
}
