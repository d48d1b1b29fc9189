// An elementwise program whose operands are all best read along the rows.

// An input that is the same all along a row, such as a mean for each channel, is read once.
#define IS_HELD(operand) (known_strides[operand][COLUMN_AXIS] == 0)
#define HOLD(type, input, operand)                                                                 \
  type input##_held[CELL];                                                                         \
  if (IS_HELD(operand))                                                                            \
    EACH_MEMBER input##_held[member] = input[first[operand] + member * STRIDE(operand, CELL_AXIS)];
#define READ_IN_ROW(input, operand) (IS_HELD(operand) ? input##_held[member] : input[at[operand]])

kernel void map_rows(LAYOUT, int width, int height, global element *out PARAMETERS) {
  index_t left = (index_t)GROUP(0) * width, top = (index_t)GROUP(1) * height;
  index_t columns = min((index_t)width, loop.size[COLUMN_AXIS] - left);
  index_t rows = min((index_t)height, loop.size[ROW_AXIS] - top);
  index_t corner[OPERANDS];
  START_BLOCK(corner, left, top);
  for (index_t row = LINE; row < rows; row += LINES) {
    index_t first[OPERANDS];
    EACH_OPERAND first[operand] = corner[operand] + row * loop.operands[operand].stride[ROW_AXIS];
    EACH_INPUT(HOLD)
    INDEPENDENT for (index_t column = LANE; column < columns; column += LANES) {
      element cell[CELL];
      EACH_MEMBER {
        index_t at[OPERANDS];
        EACH_OPERAND at[operand] = first[operand] + column * STRIDE(operand, COLUMN_AXIS) +
                                   member * STRIDE(operand, CELL_AXIS);
        cell[member] = EVALUATE(READ_IN_ROW);
      }
      EACH_MEMBER out[first[0] + column * STRIDE(0, COLUMN_AXIS) + member * STRIDE(0, CELL_AXIS)] =
          cell[member];
    }
  }
}
