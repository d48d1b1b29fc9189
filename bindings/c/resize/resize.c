// The module tensa.internal.resize, under tensa/internal/image/resizing.lua.
#include "tensa/resize.h"

#include "support/arguments.h"
#include "support/values.h"

// Takes the image; its new height and width; the window's top, left, height and width; and options.
static int resize(lua_State *L) {
  enum { OPTIONS = 8 };
  take_arguments(L, OPTIONS);
  tensa_resizing how = {.fill = tensa_integer(0)};
  int64_t *numbers[] = {&how.height,      &how.width,         &how.window.top,
                        &how.window.left, &how.window.height, &how.window.width};
  for (int i = 0; i < 6; i++) *numbers[i] = check_integer(L, 2 + i, "a size");
  luaL_checktype(L, OPTIONS, LUA_TTABLE);
  how.filter = choice_option(L, OPTIONS, "filter", tensa_filter_names);
  how.convention = choice_option(L, OPTIONS, "convention", tensa_convention_names);
  how.alpha = boolean_option(L, OPTIONS, "alpha", false);
  if (push_option(L, OPTIONS, "antialias"))
    how.antialiasing =
        boolean_option(L, OPTIONS, "antialias", true) ? TENSA_ANTIALIASED : TENSA_ALIASED;
  if (push_option(L, OPTIONS, "value")) how.fill = check_scalar(L, -1, "value");
  const tensa_tensor *image = check_tensor(L, 1, "the image");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_resize(image, &how, out));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_resize(lua_State *L);

int luaopen_tensa_internal_resize(lua_State *L) {
  static const binding functions[] = {{"resize", resize, 0}, {0}};
  return open_private_module(L, functions);
}
