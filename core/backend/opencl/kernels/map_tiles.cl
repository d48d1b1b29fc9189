// An elementwise program whose output runs along the rows, and an input down the columns. A group
// reads a tile the second way and writes it the first, so that both touch neighbouring memory.
kernel void map_tiles(LAYOUT, global element *out PARAMETERS) {
  local element tile[CELL][TILE][TILE + 1]; // the spare column avoids bank conflicts
  index_t left = (index_t)GROUP(0) * TILE, top = (index_t)GROUP(1) * TILE;
  index_t columns = min((index_t)TILE, loop.size[COLUMN_AXIS] - left);
  index_t rows = min((index_t)TILE, loop.size[ROW_AXIS] - top);
  index_t corner[OPERANDS];
  START_BLOCK(corner, left, top);
  for (index_t column = LINE; column < columns; column += LINES) {
    INDEPENDENT for (index_t row = LANE; row < rows; row += LANES) {
      EACH_MEMBER {
        index_t at[OPERANDS];
        EACH_OPERAND at[operand] = corner[operand] + column * STRIDE(operand, COLUMN_AXIS) +
                                   row * STRIDE(operand, ROW_AXIS) +
                                   member * STRIDE(operand, CELL_AXIS);
        tile[member][column][row] = EVALUATE(READ_AT);
      }
    }
  }
#ifdef HAS_LANES
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  for (index_t row = LINE; row < rows; row += LINES) {
    global element *line = out + corner[0] + row * STRIDE(0, ROW_AXIS);
    INDEPENDENT for (index_t column = LANE; column < columns; column += LANES) {
      EACH_MEMBER line[column * STRIDE(0, COLUMN_AXIS) + member * STRIDE(0, CELL_AXIS)] =
          tile[member][column][row];
    }
  }
}
