// The module tensa.internal.onnx: a loaded model, and its life in any number of Lua states.
#include <string.h>

#include "io/printable.h"
#include "onnx/model.h"
#include "support/arguments.h"
#include "support/collector.h"
#include "support/shareable.h"

#define MODEL_TYPE "tensa.model"
#define CALL_TYPE "tensa.model-call"

// Owns what a call uses until it returns or raises, even if a finalizer closes the model meanwhile.
typedef struct {
  onnx_model *model;
  onnx_slot slots[];
} model_call;

static onnx_model **check_handle(lua_State *L) {
  onnx_model **handle = luaL_testudata(L, 1, MODEL_TYPE);
  if (!handle) raise_expected(L, 1, "the first argument", "a model");
  return handle;
}

static const onnx_model *check_model(lua_State *L) {
  if (!*check_handle(L)) raise_error(L, "the model is closed");
  return *check_handle(L);
}

static model_call *push_call(lua_State *L) {
  size_t bytes = sizeof(model_call) + check_model(L)->port_count * sizeof(onnx_slot);
  model_call *call = memset(lua_newuserdatauv(L, bytes, 0), 0, bytes);
  luaL_setmetatable(L, CALL_TYPE);
  lua_toclose(L, -1);
  call->model = onnx_retain((onnx_model *)check_model(L));
  return call;
}

static int close_call(lua_State *L) {
  model_call *call = luaL_checkudata(L, 1, CALL_TYPE);
  for (size_t port = 0; call->model && port < call->model->port_count; port++)
    tensa_release(&call->slots[port].tensor);
  onnx_release(call->model);
  call->model = NULL;
  return 0;
}

static size_t find_port(lua_State *L, int index, const onnx_model *model, bool is_input) {
  const char *name = check_text(L, index, "a name");
  size_t first = is_input ? 0 : model->input_count;
  size_t end = is_input ? model->input_count : model->port_count;
  for (size_t port = first; port < end; port++)
    if (strcmp(model->ports[port].name, name) == 0) return port;
  raise_error(L, "there is no %s \"%s\"; the model %s %s", is_input ? "input" : "output",
              printable_string(name).text, is_input ? "takes" : "gives",
              onnx_describe(model->ports + first, end - first).text);
}

static void take_inputs(lua_State *L, int inputs, model_call *call) {
  if (!lua_istable(L, inputs))
    raise_error(L, "expected a table of tensors by name, got %s; the model takes %s",
                describe_value(L, inputs),
                onnx_describe(call->model->ports, call->model->input_count).text);
  for (lua_pushnil(L); lua_next(L, inputs); lua_pop(L, 2)) {
    int value = lua_gettop(L);
    tensa_tensor *slot = &call->slots[find_port(L, value - 1, call->model, true)].tensor;
    const char *what = lua_pushfstring(L, "input \"%s\"", lua_tostring(L, value - 1));
    tensa_release(slot);
    tensa_share(check_tensor(L, value, what), slot);
  }
}

static void choose_outputs(lua_State *L, int options, model_call *call) {
  const onnx_model *model = call->model;
  bool is_chosen = push_option(L, options, "outputs");
  int names = lua_gettop(L);
  for (int64_t i = is_chosen ? check_list(L, names, "outputs") : 0; i > 0; i--) {
    lua_rawgeti(L, names, i);
    call->slots[find_port(L, names + 1, model, false)].is_wanted = true;
    lua_pop(L, 1);
  }
  for (size_t port = model->input_count; port < model->port_count; port++) {
    call->slots[port].is_wanted |= !is_chosen;
    if (call->slots[port].is_wanted && !model->ports[port].is_tensor)
      raise_error(L, "output \"%s\" is not a tensor; name the others in the option outputs",
                  printable_string(model->ports[port].name).text);
  }
}

static int run(lua_State *L) {
  if (lua_gettop(L) == 2) lua_pushnil(L); // or the inputs would be taken for the options
  take_options(L, 3, (const char *const[]){"outputs", NULL});
  model_call *call = push_call(L);
  take_inputs(L, 2, call);
  choose_outputs(L, 3, call);
  RUN(L, onnx_run(call->model, call->slots));
  lua_newtable(L);
  for (size_t port = call->model->input_count; port < call->model->port_count; port++) {
    if (!call->slots[port].is_wanted) continue;
    tensa_share(&call->slots[port].tensor, push_tensor(L));
    lua_setfield(L, -2, call->model->ports[port].name);
  }
  return 1;
}

static void push_port(lua_State *L, const onnx_port *port) {
  lua_newtable(L);
  if (!port->is_tensor) return;
  lua_pushstring(L, tensa_dtypes[port->dtype].name);
  lua_setfield(L, -2, "dtype");
  lua_newtable(L);
  for (int axis = 0; axis < port->shape.ndim; axis++) {
    if (port->axis_names[axis])
      lua_pushstring(L, port->axis_names[axis]);
    else
      lua_pushinteger(L, port->shape.size[axis]);
    lua_rawseti(L, -2, axis + 1);
  }
  lua_setfield(L, -2, "shape");
}

static int get_member(lua_State *L) {
  enum { INPUTS, OUTPUTS, CLOSE };
  int member = check_choice(L, 2, "a model's member",
                            (const char *const[]){"inputs", "outputs", "close", NULL});
  if (member == CLOSE) return luaL_getmetafield(L, 1, "close") != LUA_TNIL;
  const onnx_model *model = push_call(L)->model;
  lua_newtable(L);
  for (size_t port = 0; port < model->port_count; port++) {
    if ((port < model->input_count) != (member == INPUTS)) continue;
    push_port(L, &model->ports[port]);
    lua_setfield(L, -2, model->ports[port].name);
  }
  return 1;
}

static int close_model(lua_State *L) {
  onnx_model **handle = check_handle(L);
  onnx_release(*handle);
  *handle = NULL;
  return 0;
}

static onnx_model **push_handle(lua_State *L) {
  onnx_model **handle = lua_newuserdatauv(L, sizeof(onnx_model *), 0);
  *handle = NULL;
  luaL_setmetatable(L, MODEL_TYPE);
  return handle;
}

static void *retain_shared(void *userdata) {
  onnx_model **handle = userdata;
  return *handle ? onnx_retain(*handle) : NULL;
}

static void push_shared(lua_State *L, void *object) {
  onnx_model **handle = push_handle(L);
  *handle = onnx_retain(object);
}

static void release_shared(void *object) { onnx_release(object); }

static int load(lua_State *L) {
  const char *path = check_text(L, 1, "the path");
  int64_t threads = check_integer(L, 2, "threads");
  if (threads < 1 || threads > TENSA_MAX_THREADS) raise_expected(L, 2, "threads", "from 1 to 1024");
  // The collector cannot see what a model holds, so those that were dropped unclosed go first.
  collect_fully(L);
  check_status(L, onnx_load(path, (int)threads, push_handle(L)));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_onnx(lua_State *L);

int luaopen_tensa_internal_onnx(lua_State *L) {
  static const binding functions[] = {{"load", load, 0}, {0}};
  static const binding call_methods[] = {{"close", close_call, 0}, {0}};
  static const binding metamethods[] = {
      {"model.__call", run, 0},        {"model.__index", get_member, 0},
      {"model.close", close_model, 0}, {"model.__close", close_model, 0},
      {"model.__gc", close_model, 0},  {0},
  };
  static const shareable_type sharing = {"tensa.internal.onnx", retain_shared, push_shared,
                                         release_shared};
  define_handle(L, CALL_TYPE, call_methods);
  define_type(L, MODEL_TYPE, metamethods);
  set_shareable(L, &sharing);
  int metatable = lua_gettop(L);
  open_private_module(L, functions);
  lua_getfield(L, metatable, "close");
  lua_setfield(L, -2, "close"); // for `help`, which has no model to ask
  return 1;
}
