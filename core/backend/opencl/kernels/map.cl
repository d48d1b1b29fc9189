// Elementwise programs, one element to a work-item. The host picks the kernel by layout.

// Every operand is contiguous.
kernel void map_flat(LAYOUT, global element *out PARAMETERS) {
  size_t item = get_global_id(0);
  if (item >= (size_t)loop.size[0]) return;
  index_t at[OPERANDS];
  EACH_OPERAND at[operand] = loop.operands[operand].offset + (index_t)item;
  out[at[0]] = evaluate(at ARGUMENTS);
}

// Any layout.
kernel void map_strided(LAYOUT, long count, global element *out PARAMETERS) {
  if (get_global_id(0) >= (size_t)count) return;
  index_t at[OPERANDS];
  START(at, loop);
  LOCATE(at, loop, 0, loop.ndim, get_global_id(0));
  out[at[0]] = evaluate(at ARGUMENTS);
}

#define TILE 16

// An input runs along axis 1 and the output along axis 0. A group reads a tile the first way and
// writes it the second way, so that neighbouring items always touch neighbouring memory.
// It takes `count` only so that map_strided can stand in for it.
kernel void map_tiled(LAYOUT, long count, global element *out PARAMETERS) {
  local element tile[TILE][TILE + 1]; // the spare column avoids bank conflicts
  int lane = get_local_id(0), line = get_local_id(1);
  count_t across = (loop.size[0] + TILE - 1) / TILE, down = (loop.size[1] + TILE - 1) / TILE;
  count_t group = get_group_id(0);
  index_t column = group % across * TILE, row = group / across % down * TILE;
  index_t at[OPERANDS];
  START(at, loop);
  LOCATE(at, loop, 2, loop.ndim, group / across / down);
  index_t target = at[0];
  if (row + lane < loop.size[1] && column + line < loop.size[0]) {
    MOVE(at, loop, 0, column + line);
    MOVE(at, loop, 1, row + lane);
    tile[line][lane] = evaluate(at ARGUMENTS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (row + line < loop.size[1] && column + lane < loop.size[0])
    out[target + (row + line) * loop.operands[0].stride[1] +
        (column + lane) * loop.operands[0].stride[0]] = tile[lane][line];
}
