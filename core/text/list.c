#include "text/list.h"

#include <string.h>

enum { LEAST_CAPACITY = 32 };

tensa_status grow_list(void *address_of_items, size_t *capacity, size_t count, size_t item_size) {
  size_t wanted = count + count / 2 + LEAST_CAPACITY;
  void *items = NULL;
  memcpy(&items, address_of_items, sizeof items);
  items = realloc(items, wanted * item_size);
  if (!items) return NO_MEMORY;
  memcpy(address_of_items, &items, sizeof items);
  *capacity = wanted;
  return TENSA_OK;
}
