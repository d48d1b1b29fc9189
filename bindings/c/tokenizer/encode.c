// tokenizer:encode(text) and tokenizer(texts).
#include "handle.h"
#include "support/values.h"
#include "tensa/strings.h"
#include "tensa/view.h"

static const char *const output_names[BATCH_OUTPUTS] = {[INPUT_IDS] = "input_ids",
                                                        [ATTENTION_MASK] = "attention_mask",
                                                        [TOKEN_TYPE_IDS] = "token_type_ids",
                                                        [OFFSETS] = "offset_mapping",
                                                        [ROW_SOURCES] =
                                                            "overflow_to_sample_mapping"};

// Pushes the outputs, in their order.
static void push_batch(lua_State *L, const batch_request *request, tensa_tensor **outputs) {
  luaL_checkstack(L, BATCH_OUTPUTS + LUA_MINSTACK, NULL);
  for (int i = 0; i < BATCH_OUTPUTS; i++) outputs[i] = push_tensor(L);
  RUN(L, tokenize_batch(check_tokenizer(L), request, outputs));
}

int encode_one(lua_State *L) {
  take_options(L, 3, (const char *const[]){"special", NULL});
  check_tokenizer(L);
  if (lua_type(L, 2) != LUA_TSTRING) raise_expected(L, 2, "the text", "a string");
  utf8_text text = to_text(L, 2);
  batch_request request = {.texts = &text, .count = 1, .stride = -1};
  request.adds_special = boolean_option(L, 3, "special", true);
  tensa_tensor *outputs[BATCH_OUTPUTS];
  push_batch(L, &request, outputs);
  for (int i = BATCH_OUTPUTS - 1; i > INPUT_IDS; i--) {
    tensa_release(outputs[i]);
    lua_pop(L, 1);
  }
  check_status(L, tensa_squeeze(outputs[INPUT_IDS], &(tensa_axes){TENSA_FROM_ZERO, 1, {0}}));
  return 1;
}

static utf8_text *push_array(lua_State *L, int64_t count) {
  return lua_newuserdatauv(L, (size_t)count * sizeof(utf8_text), 0);
}

static const utf8_text *push_tensor_texts(lua_State *L, const tensa_tensor *texts, int64_t *count) {
  const tensa_tensor *copy = push_on_host(L, texts);
  *count = tensa_element_count(&copy->shape);
  utf8_text *array = push_array(L, *count);
  const tensa_string *elements = tensa_host_data(copy);
  for (int64_t i = 0; i < *count; i++)
    array[i] = (utf8_text){tensa_string_bytes(&elements[i]), tensa_string_length(&elements[i])};
  return array;
}

// The strings go into a table of our own, since a finalizer could take them out of the user's.
static const utf8_text *push_listed_texts(lua_State *L, int list, const char *one, int64_t count) {
  utf8_text *array = push_array(L, count);
  lua_createtable(L, count < INT32_MAX ? (int)count : 0, 0);
  for (lua_Integer position = 1; position <= count; position++) {
    if (lua_rawgeti(L, list, position) != LUA_TSTRING) {
      int value = lua_gettop(L);
      raise_expected(L, value, lua_pushfstring(L, "%s %I", one, position), "a string");
    }
    array[position - 1] = to_text(L, -1);
    lua_rawseti(L, -2, position);
  }
  return array;
}

// What it pushes keeps the texts alive. `all` and `one` name them in errors.
static const utf8_text *push_texts(lua_State *L, int index, const char *all, const char *one,
                                   int64_t *count) {
  if (lua_istable(L, index)) {
    *count = check_list(L, index, all);
    return push_listed_texts(L, index, one, *count);
  }
  if (lua_type(L, index) == LUA_TSTRING) {
    utf8_text *array = push_array(L, *count = 1);
    *array = to_text(L, index);
    return array;
  }
  const tensa_tensor *tensor = to_handle(L, index);
  if (!tensor || tensor->dtype != TENSA_STRING || tensor->shape.ndim > 1)
    raise_expected(L, index, all, "a string, or a list or a vector of strings");
  return push_tensor_texts(L, check_tensor(L, index, all), count);
}

static void read_options(lua_State *L, int options, batch_request *request) {
  request->adds_special = boolean_option(L, options, "special", true);
  request->wants_offsets = boolean_option(L, options, "offsets", false);
  request->stride = -1;
  if (push_option(L, options, "max_length"))
    request->max_length = positive_option(L, options, "max_length", 0);
  if (push_option(L, options, "stride") && (request->stride = check_integer(L, -1, "stride")) < 0)
    raise_expected(L, lua_gettop(L), "stride", "0 or more");
  if (push_option(L, options, "padding_side")) {
    static const char *const sides[] = {"right", "left", NULL};
    request->padding = choice_option(L, options, "padding_side", sides) ? PAD_LEFT : PAD_RIGHT;
  }
  if (!push_option(L, options, "pairs")) return;
  int64_t count = 0;
  request->pairs = push_texts(L, lua_gettop(L), "pairs", "pair", &count);
  if (count != request->count)
    raise_error(L, "there must be a pair for each text, got %I for %I", (lua_Integer)count,
                (lua_Integer)request->count);
}

int encode_batch(lua_State *L) {
  static const char *const names[] = {"pairs",   "max_length", "stride", "padding_side",
                                      "offsets", "special",    NULL};
  take_options(L, 3, names);
  check_tokenizer(L);
  batch_request request = {0};
  request.texts = push_texts(L, 2, "the texts", "text", &request.count);
  read_options(L, 3, &request);
  tensa_tensor *outputs[BATCH_OUTPUTS];
  push_batch(L, &request, outputs);
  lua_createtable(L, 0, BATCH_OUTPUTS);
  for (int i = 0; i < BATCH_OUTPUTS; i++) {
    if (!outputs[i]->storage) continue;
    lua_pushvalue(L, i - BATCH_OUTPUTS - 1);
    lua_setfield(L, -2, output_names[i]);
  }
  return 1;
}
