// Where tensors live, and the memory that they hold.
#include "core/module.h"
#include "support/collector.h"
#include "tensa/copy.h"

static int to(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *tensor = check_self(L);
  tensa_device *device = check_device(L, 2);
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_to_device(tensor, device, out));
  return 1;
}

static int copy(lua_State *L) {
  take_arguments(L, 1);
  const tensa_tensor *tensor = check_self(L);
  bool always = current_binding(L)->variant;
  tensa_tensor *out = push_tensor(L);
  RUN(L, always ? tensa_clone(tensor, out) : tensa_contiguous(tensor, out));
  return 1;
}

static int is_contiguous(lua_State *L) {
  lua_pushboolean(L, tensa_is_contiguous(check_self(L)));
  return 1;
}

static void set_integer(lua_State *L, const char *key, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

static void set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

static void append_if(lua_State *L, bool condition, const char *value) {
  if (!condition) return;
  lua_pushstring(L, value);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_description(lua_State *L, const tensa_device *device) {
  const tensa_device_facts *facts = tensa_describe_device(device);
  lua_newtable(L);
  set_string(L, "id", tensa_device_id(device));
  set_string(L, "name", tensa_device_name(device));
  set_string(L, "kind", facts->kind);
  set_string(L, "defect", facts->defect);
  set_integer(L, "memory", facts->memory);
  lua_newtable(L);
  append_if(L, facts->lacks_float64, "float64");
  append_if(L, facts->lacks_subnormals, "subnormals");
  append_if(L, facts->lacks_exact_division, "exact division");
  lua_setfield(L, -2, "lacks");
}

static int devices(lua_State *L) {
  lua_newtable(L);
  for (int position = 0; tensa_device_at(position); position++) {
    push_description(L, tensa_device_at(position));
    lua_rawseti(L, -2, position + 1);
  }
  return 1;
}

static int memory(lua_State *L) {
  take_arguments(L, 1);
  tensa_memory_usage usage = tensa_memory(optional_device(L, 1));
  lua_createtable(L, 0, 3);
  set_integer(L, "live", usage.live);
  set_integer(L, "peak", usage.peak);
  set_integer(L, "cached", usage.cached);
  return 1;
}

// The first collection finalizes the handles, and the second frees them.
static int release_memory(lua_State *L) {
  take_arguments(L, 1);
  tensa_device *device = optional_device(L, 1);
  collect_fully(L);
  collect_fully(L);
  tensa_release_memory(device);
  return 0;
}

static int threads(lua_State *L) {
  take_arguments(L, 1);
  if (!lua_isnil(L, 1)) check_status(L, tensa_set_thread_count(check_integer(L, 1, "the count")));
  lua_pushinteger(L, tensa_thread_count());
  return 1;
}

static int synchronize(lua_State *L) {
  take_arguments(L, 1);
  check_status(L,
               lua_isnil(L, 1) ? tensa_synchronize_all() : tensa_synchronize(check_device(L, 1)));
  return 0;
}

const binding device_methods[] = {
    {"to", to, 0},
    {"clone", copy, true},
    {"contiguous", copy, false},
    {"is_contiguous", is_contiguous, 0},
    {"free", release_handle, 0},
    {0},
};

const binding device_functions[] = {
    {"devices", devices, 0}, {"memory", memory, 0},           {"release_memory", release_memory, 0},
    {"threads", threads, 0}, {"synchronize", synchronize, 0}, {0},
};
