// Arrays that grow. A zeroed list is empty, and free(list.items) releases one.
#ifndef TENSA_TEXT_LIST_H
#define TENSA_TEXT_LIST_H

#include <stdlib.h>

#include "tensa/status.h"

#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

// Makes room for `more` items after the last, and gives a status.
#define RESERVE(list, more)                                                                        \
  ((list).count + (more) < (list).capacity                                                         \
       ? TENSA_OK                                                                                  \
       : grow_list(&(list).items, &(list).capacity, (list).count + (more), sizeof *(list).items))

// Returns from the calling function if there is no room.
#define APPEND(list, ...)                                                                          \
  do {                                                                                             \
    TENSA_TRY(RESERVE(list, 1));                                                                   \
    (list).items[(list).count++] = (__VA_ARGS__);                                                  \
  } while (0)

#define NO_MEMORY TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory")

tensa_status grow_list(void *address_of_items, size_t *capacity, size_t count, size_t item_size);

#endif
