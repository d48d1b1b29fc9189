// tensa.random and its generators.
#include "tensa/random.h"

#include "core/module.h"

#define GENERATOR_TYPE "tensa.generator"

static tensa_generator *check_generator(lua_State *L) {
  tensa_generator *generator = luaL_testudata(L, 1, GENERATOR_TYPE);
  if (!generator) raise_expected(L, 1, "the first argument", "a generator (call it with a colon)");
  return generator;
}

static int make_generator(lua_State *L) {
  take_arguments(L, 1);
  int64_t seed = check_integer(L, 1, "the seed");
  tensa_generator *generator = lua_newuserdatauv(L, sizeof *generator, 0);
  *generator = (tensa_generator){.seed = (uint64_t)seed};
  luaL_setmetatable(L, GENERATOR_TYPE);
  return 1;
}

enum { UNIFORM, NORMAL };

static int floats(lua_State *L) {
  reject_spread_shape(L, 2, 3);
  take_arguments(L, 4);
  tensa_generator *generator = check_generator(L);
  tensa_shape shape;
  check_shape(L, 2, &shape);
  tensa_dtype dtype = optional_dtype(L, 3, TENSA_FLOAT32);
  tensa_device *device = optional_device(L, 4);
  bool is_normal = current_binding(L)->variant == NORMAL;
  tensa_tensor *out = push_tensor(L);
  RUN(L, (is_normal ? tensa_random_normal : tensa_random_uniform)(generator, &shape, dtype, device,
                                                                  out));
  return 1;
}

static int integers(lua_State *L) {
  take_arguments(L, 6);
  tensa_generator *generator = check_generator(L);
  int64_t low = check_integer(L, 2, "low"), high = check_integer(L, 3, "high");
  tensa_shape shape;
  check_shape(L, 4, &shape);
  tensa_dtype dtype = optional_dtype(L, 5, TENSA_INT64);
  tensa_device *device = optional_device(L, 6);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_random_integers(generator, low, high, &shape, dtype, device, out));
  return 1;
}

static int permutation(lua_State *L) {
  take_arguments(L, 2);
  tensa_generator *generator = check_generator(L);
  int64_t count = check_integer(L, 2, "the count");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_random_permutation(generator, count, TENSA_FROM_ONE, tensa_cpu(), out));
  return 1;
}

static int find_method(lua_State *L) {
  static const char *const names[] = {"uniform", "normal", "integers", "permutation", NULL};
  static const binding methods[] = {
      {"uniform", floats, UNIFORM},
      {"normal", floats, NORMAL},
      {"integers", integers, 0},
      {"permutation", permutation, 0},
  };
  push_binding(L, &methods[check_choice(L, 2, "a generator's method", names)]);
  return 1;
}

void define_random_types(lua_State *L) {
  static const binding metamethods[] = {{"index.__index", find_method, 0}, {0}};
  define_type(L, GENERATOR_TYPE, metamethods);
  lua_pop(L, 1);
}

const binding random_functions[] = {{"random", make_generator, 0}, {0}};
