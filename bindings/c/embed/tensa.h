/* tensa's C API, for programs that host Lua. Tensors cross as DLPack tensors.
 *
 * No function raises a Lua error. Those that return a status give LUA_OK, or else push a message
 * and give an error code, as lua_pcall does. Each may use four spare slots of the stack. */
#ifndef TENSA_H
#define TENSA_H

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;       /* from lua.h */
struct DLManagedTensor; /* from dlpack/dlpack.h, version 0.6 or later */

/* The version of this library, such as "0.2.0". */
const char *tensa_version(void);

/* Loads the Lua module that was installed with this library, so that scripts can require it.
 * Call luaL_openlibs first. The functions below do this themselves if it has not been done. */
int tensa_open(struct lua_State *L);

/* 1 if the value at `index` is a tensor, and otherwise 0. */
int tensa_is_tensor(struct lua_State *L, int index);

/* Pushes a tensor that views the memory of `tensor`, which must be writable and on the CPU.
 *
 * tensa takes `tensor` over even if the call fails, and calls its deleter, if it has one, exactly
 * once: when nothing views the memory any more. Until then the struct and the memory must stay
 * valid. The deleter must not use the Lua state. */
int tensa_push_dlpack(struct lua_State *L, struct DLManagedTensor *tensor);

/* Sets `*out` to the tensor at `index`, row-major and on the CPU, or to NULL on failure. The two
 * share memory if the tensor is already so; otherwise it is copied.
 *
 * The caller owns `*out`, and calls its deleter once: on any thread, before or after lua_close. */
int tensa_to_dlpack(struct lua_State *L, int index, struct DLManagedTensor **out);

#ifdef __cplusplus
}
#endif
#endif
