#include "resize/resizing.h"

// In the order of their enums.
static const char *const filters[] = {"bilinear", "nearest", "box", "hamming",
                                      "bicubic",  "lanczos", NULL};
static const char *const conventions[] = {"pillow", "opencv", "tensorflow", NULL};
static const char *const roundings[] = {"down", "even", NULL};

void read_resize_choices(lua_State *L, int options, tensa_resizing *how) {
  how->filter = choice_option(L, options, "filter", filters);
  how->convention = choice_option(L, options, "convention", conventions);
  how->alpha = boolean_option(L, options, "alpha", false);
}

tensa_crop_rounding rounding_option(lua_State *L, int options) {
  return choice_option(L, options, "rounding", roundings);
}

int64_t check_side(lua_State *L, int index, const char *what) {
  int64_t side = check_integer(L, index, what);
  if (side < 1) raise_expected(L, index, what, "positive");
  return side;
}
