// Userdata that can cross to another Lua state, as a tokenizer does when a worker's function
// captures it. Both states then refer to one object, so its type must be safe to use from several
// threads, and its module RESIDENT.
#ifndef TENSA_BINDINGS_SUPPORT_SHAREABLE_H
#define TENSA_BINDINGS_SUPPORT_SHAREABLE_H

#include <lua.h>

typedef struct {
  // Required in the other state before `push` is called there.
  const char *module;
  // A new reference to the object behind a userdata, or NULL if that has been closed.
  void *(*retain)(void *userdata);
  // Pushes a userdata with a reference of its own. It has none of a binding's upvalues, and may
  // raise.
  void (*push)(lua_State *L, void *object);
  // Called on any thread.
  void (*release)(void *object);
} shareable_type;

#define SHAREABLE_FIELD "__share"

// Marks the metatable on top of the stack. `type` must outlive the process's Lua states.
static inline void set_shareable(lua_State *L, const shareable_type *type) {
  lua_pushlightuserdata(L, (void *)type);
  lua_setfield(L, -2, SHAREABLE_FIELD);
}

#endif
