// An elementwise program over contiguous operands, which are read and written as aligned vectors
// of CELL elements.
#define VECTOR(type) JOINED(type, CELL)
#define JOINED(a, b) JOINED_NOW(a, b)
#define JOINED_NOW(a, b) a##b
#define PACK(type)                                                                                 \
  union {                                                                                          \
    VECTOR(type) whole;                                                                            \
    type members[CELL];                                                                            \
  }

#define LOAD_PACK(type, input, operand)                                                            \
  PACK(type) input##_pack;                                                                         \
  input##_pack.whole = ((global const VECTOR(type) *)(input + first[operand]))[pack];
#define READ_MEMBER(input, operand) input##_pack.members[member]

// A result that is larger than a CPU's cache goes around it, which saves reading it first.
#if defined(STREAMS) && defined(__clang__)
#define STORE(value, address) __builtin_nontemporal_store(value, address)
#else
#define STORE(value, address) (*(address) = (value))
#endif

// A CPU's compiler turns branches into selections only in a loop that it has not yet unrolled.
#ifdef HAS_VECTORISER
#define SIDE_BY_SIDE _Pragma("clang loop vectorize_width(CELL) unroll(disable)")
#else
#define SIDE_BY_SIDE _Pragma("unroll")
#endif

kernel void map_packs(LAYOUT, int width, global element *out PARAMETERS) {
  index_t whole_packs = loop.size[0] / CELL, left = (index_t)GROUP(0) * width;
  index_t end = min(left + width, whole_packs);
  index_t first[OPERANDS], at[OPERANDS];
  START(first, loop);
  for (index_t pack = left + LANE; pack < end; pack += LANES) {
    EACH_INPUT(LOAD_PACK)
    PACK(T) result;
    SIDE_BY_SIDE for (int member = 0; member < CELL; member++) {
      EACH_OPERAND at[operand] = first[operand] + pack * CELL + member;
      result.members[member] = EVALUATE(READ_MEMBER);
    }
    STORE(result.whole, (global VECTOR(T) *)(out + first[0]) + pack);
  }
  if (left > 0) return;
  for (index_t spare = whole_packs * CELL + LANE; spare < loop.size[0]; spare += LANES) {
    EACH_OPERAND at[operand] = first[operand] + spare;
    out[at[0]] = EVALUATE(READ_AT);
  }
}
