// A strided loop, with its innermost axis first. Operand 0 is the output.
typedef struct {
  index_t ndim;
  index_t size[MAX_RANK];
  struct {
    index_t offset;
    index_t stride[MAX_RANK];
  } operands[OPERANDS];
} loop_layout;

// A kernel's first parameter, which it reads as `loop`.
#ifdef HAS_ARGUMENT_BUFFERS
#define LAYOUT global const loop_layout *layout
#define loop (*layout)
#else
#define LAYOUT loop_layout loop
#endif

#define INPUT_PARAMETER(type, input, operand) , global const type *input

// These are macros because taking the address of a kernel's argument makes each item copy it.
// `at` holds one offset per operand.
#define EACH_OPERAND _Pragma("unroll") for (int operand = 0; operand < OPERANDS; operand++)
#define READ_AT(input, operand) input[at[operand]]
#define START(at, loop) EACH_OPERAND at[operand] = loop.operands[operand].offset
#define MOVE(at, loop, axis, steps)                                                                \
  EACH_OPERAND at[operand] += (index_t)(steps)*loop.operands[operand].stride[axis]

// Moves to the element that comes `position` places into the axes from `first` up to `end`.
#define LOCATE(at, loop, first, end, position)                                                     \
  do {                                                                                             \
    count_t rest = (position);                                                                     \
    for (int axis = (first); axis < (end)-1; axis++) {                                             \
      count_t outer = rest / (count_t)loop.size[axis];                                             \
      MOVE(at, loop, axis, rest - outer * (count_t)loop.size[axis]);                               \
      rest = outer;                                                                                \
    }                                                                                              \
    if ((first) < (end)) {                                                                         \
      MOVE(at, loop, (end)-1, rest);                                                               \
    }                                                                                              \
  } while (0)
