// Where a work-item is in the whole of its kernel's work, which may be launched in pieces. A
// piece's global offset counts groups, not items, so that it stays small enough for any driver.
#define GROUP(dimension) ((long)(get_global_offset(dimension) + get_group_id(dimension)))
#define ITEM (GROUP(0) * (long)get_local_size(0) + (long)get_local_id(0))
