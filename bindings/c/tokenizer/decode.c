// tokenizer:decode(ids).
#include "handle.h"
#include "support/values.h"
#include "tensa/copy.h"

// Pushes a private copy of the ids, as int64 in row-major order.
static tensa_tensor *push_ids(lua_State *L, int index) {
  const char *expected = "integers in a list, a vector or a matrix";
  const tensa_tensor *given = to_handle(L, index);
  if (given)
    check_tensor(L, index, "the ids");
  else if (lua_istable(L, index) || lua_type(L, index) == LUA_TNUMBER)
    given = push_literal(L, index, literal_dtypes);
  else
    raise_expected(L, index, "the ids", expected);
  bool is_empty_list = lua_istable(L, index) && tensa_element_count(&given->shape) == 0;
  bool has_integers = tensa_dtypes[given->dtype].kind == TENSA_KIND_INTEGER;
  if (given->shape.ndim > 2 || !(is_empty_list || has_integers))
    raise_expected(L, index, "the ids", expected);
  tensa_tensor *on_host = push_on_host(L, given), *ids = push_tensor(L);
  RUN(L, tensa_to_dtype(on_host, TENSA_INT64, ids));
  tensa_release(on_host);
  return ids;
}

static void push_decoded(lua_State *L, const int64_t *ids, int64_t count, bool keeps_special,
                         builder *room) {
  RUN(L, detokenize(check_tokenizer(L), ids, count, keeps_special, room));
  utf8_text text = built_passage(room).text;
  lua_pushlstring(L, text.bytes, text.length);
}

int decode_ids(lua_State *L) {
  take_options(L, 3, (const char *const[]){"special", NULL});
  check_tokenizer(L);
  bool keeps_special = boolean_option(L, 3, "special", true);
  tensa_tensor *ids = push_ids(L, 2);
  const int64_t *first = tensa_host_data(ids);
  builder *room = push_builder(L);
  if (ids->shape.ndim < 2) {
    push_decoded(L, first, tensa_element_count(&ids->shape), keeps_special, room);
  } else {
    lua_newtable(L);
    for (int64_t row = 0, width = ids->shape.size[1]; row < ids->shape.size[0]; row++) {
      push_decoded(L, width ? first + row * width : first, width, keeps_special, room);
      lua_rawseti(L, -2, row + 1);
    }
  }
  tensa_release(ids);
  return 1;
}
