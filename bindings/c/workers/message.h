// A list of values on its way from one Lua state to another. It holds nil, booleans, numbers,
// strings and plain tables by value, and tensors and shareable userdata by reference. Anything else
// is flattened into such a list by internal/data/encode.lua.
#ifndef TENSA_BINDINGS_WORKERS_MESSAGE_H
#define TENSA_BINDINGS_WORKERS_MESSAGE_H

#include "support/binding.h"

typedef struct message message;

void define_message_type(lua_State *L);

// Whether a message can hold the userdata at `index`.
bool is_shareable(lua_State *L, int index);

// Whether the value at `index` is made only of scalars and of a few tensors and tables, none of
// which has a metatable of the program's or occurs twice.
bool is_plain(lua_State *L, int index);

// Packs the list at `index`, whose field n is its length. Pushes a box that owns the message, so
// that an error cannot leak it, and returns the place in the box.
message **pack_message(lua_State *L, int index);

// Pushes an empty box.
message **push_message_box(lua_State *L);

// Pushes the list that a message holds.
void unpack_message(lua_State *L, const message *packed);

// Takes NULL too.
void free_message(message *packed);

#endif
