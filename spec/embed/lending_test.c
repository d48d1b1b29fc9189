// tensa_push_dlpack: what a script sees of a host's memory, and when the host gets it back.
#include <sys/mman.h>
#include <unistd.h>

#include "host.h"

static int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static DLManagedTensor matrix(int64_t *shape, int64_t *strides, uint64_t first, int *returns) {
  DLManagedTensor loan = vector(numbers, INT32, shape, returns);
  loan.dl_tensor.ndim = 2;
  loan.dl_tensor.strides = strides;
  loan.dl_tensor.byte_offset = first * sizeof *numbers;
  return loan;
}

static void reads_every_layout(lua_State *L) {
  struct {
    int64_t shape[2], strides[2];
    uint64_t first;
    const char *check;
  } cases[] = {
      {{2, 2}, {4, 1}, 5, "assert(t:equal {{5, 6}, {9, 10}})"},
      {{3, 2}, {1, 3}, 0, "assert(t:equal {{0, 3}, {1, 4}, {2, 5}})"},
      {{2, 3}, {-5, -2}, 11, "assert(t:equal {{11, 9, 7}, {6, 4, 2}})"},
      {{2, 2},
       {0, 1},
       1,
       "assert(t:equal {{1, 2}, {1, 2}} and not pcall(function() t[{}] = 0 end))"},
      {{1, 2}, {INT64_MIN, 3}, 0, "assert(t:equal {{0, 3}} and t:reverse(1):equal {{0, 3}})"},
      {{0, 3}, {INT64_MAX, INT64_MAX}, 0, "assert(t:equal(tensa.zeros({0, 3}, 'int32')))"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    int returns = 0;
    DLManagedTensor loan = matrix(cases[i].shape, cases[i].strides, cases[i].first, &returns);
    lend(L, "t", &loan);
    run(L, cases[i].check);
    run(L, "t = nil; collectgarbage()");
    EXPECT(returns == 1);
  }
}

static void takes_what_dlpack_leaves_optional(lua_State *L) {
  int returns = 0;
  DLManagedTensor row_major = matrix((int64_t[]){2, 3}, NULL, 0, &returns);
  DLManagedTensor empty = vector(NULL, INT32, (int64_t[]){0}, &returns);
  DLManagedTensor scalar = vector(&numbers[7], INT32, NULL, &returns);
  scalar.dl_tensor.ndim = 0;
  scalar.deleter = NULL;
  lend(L, "row_major", &row_major);
  lend(L, "empty", &empty);
  lend(L, "scalar", &scalar);
  run(L, "assert(row_major:equal {{0, 1, 2}, {3, 4, 5}})\n"
         "assert(#empty:to 'opencl' == 0 and scalar:item() == 7)\n"
         "row_major, empty, scalar = nil; collectgarbage()");
  EXPECT(returns == 2);
}

// A refused tensor is given back at once, and leaves only the message on the stack.
static void refuse(lua_State *L, DLTensor tensor, const char *words) {
  int returns = 0, top = lua_gettop(L);
  DLManagedTensor loan = {tensor, &returns, count_return};
  fail_with(L, tensa_push_dlpack(L, &loan), words);
  EXPECT(returns == 1);
  lua_gc(L, LUA_GCCOLLECT);
  EXPECT(returns == 1 && lua_gettop(L) == top);
}

static void refuse_layout(lua_State *L, int64_t *shape, int64_t *strides, const char *words) {
  refuse(L, matrix(shape, strides, 0, NULL).dl_tensor, words);
}

#define REFUSE(field, value, words)                                                                \
  do {                                                                                             \
    DLTensor changed = matrix((int64_t[]){2, 2}, NULL, 0, NULL).dl_tensor;                         \
    changed.field = value;                                                                         \
    refuse(L, changed, words);                                                                     \
  } while (0)

static void refuses_bad_tensors(lua_State *L) {
  fail_with(L, tensa_push_dlpack(L, NULL), "tensa_push_dlpack: the tensor is NULL");
  REFUSE(device.device_type, kDLCUDA, "device_type must be kDLCPU (1), got 2");
  REFUSE(dtype.lanes, 4, "no dtype has code 0, bits 32 and lanes 4");
  REFUSE(dtype.bits, 4, "no dtype has code 0, bits 4");
  REFUSE(dtype.code, kDLOpaqueHandle, "no dtype has code 3");
  REFUSE(ndim, 17, "ndim must be from 0 to 16, got 17");
  REFUSE(ndim, -1, "got -1");
  REFUSE(shape, NULL, "shape is NULL");
  REFUSE(data, NULL, "data is NULL");
  REFUSE(byte_offset, 2, "must be a multiple of 4 for int32");
  REFUSE(byte_offset, UINT64_MAX - 3, "is past the end of memory");
  int64_t huge = INT64_C(1) << 61;
  refuse_layout(L, (int64_t[]){2, -2}, NULL, "{2, -2} has a negative size");
  refuse_layout(L, (int64_t[]){huge, 8}, NULL, "is too large");
  refuse_layout(L, (int64_t[]){huge, 1}, NULL, "reaches outside memory");
  refuse_layout(L, (int64_t[]){huge - 1, 1}, NULL, "reaches outside memory");
  refuse_layout(L, (int64_t[]){2, 2}, (int64_t[]){INT64_MIN, 1}, "reaches outside memory");
  refuse_layout(L, (int64_t[]){2, 2}, (int64_t[]){-huge / 4, 1}, "reaches outside memory");
  refuse_layout(L, (int64_t[]){9, 2}, (int64_t[]){huge, 1}, "reaches outside memory");
  refuse_layout(L, (int64_t[]){3, 3}, (int64_t[]){1, 1}, "{3, 3} with strides {1, 1} has axes");
  refuse_layout(L, (int64_t[]){3, 3}, (int64_t[]){2, 1}, "has axes that overlap");
}

static void checks_only_the_bools_that_it_is_lent(lua_State *L) {
  int returns = 0;
  uint8_t bytes[] = {1, 255, 0};
  DLManagedTensor loan = vector(bytes, (DLDataType){6, 8, 1}, (int64_t[]){2}, &returns);
  refuse(L, loan.dl_tensor, "a bool must be the byte 0 or 1, got 255");
  loan.dl_tensor.strides = (int64_t[]){2};
  lend(L, "t", &loan);
  run(L, "assert(t:equal {true, false}); t:free()");
  EXPECT(returns == 1);
}

static void gives_memory_back_after_its_last_view(void) {
  lua_State *L = new_state();
  static uint8_t bytes[1 << 20];
  int returns = 0;
  DLManagedTensor loan = vector(bytes, UINT8, (int64_t[]){sizeof bytes}, &returns);
  run(L, "before = tensa.memory()");
  lend(L, "t", &loan);
  run(L, "assert(tensa.memory().live == before.live)\n"
         "view = t[{{3, 4}}]; t:free(); view[{}] = 9");
  EXPECT(returns == 0 && bytes[1] == 0 && bytes[2] == 9 && bytes[3] == 9 && bytes[4] == 0);
  run(L, "view:free()\n"
         "assert(tensa.memory().live == before.live and tensa.memory().cached == before.cached)");
  EXPECT(returns == 1);

  lend(L, "t", &loan);
  DLManagedTensor *taken = take(L, "return t");
  lua_close(L);
  EXPECT(returns == 1);
  taken->deleter(taken);
  EXPECT(returns == 2);
}

static void gives_memory_back_while_the_host_keeps_lending(int collector_mode) {
  enum { LOANS = 100 };
  lua_State *L = new_state();
  lua_gc(L, collector_mode, 0, 0, 0);
  static uint8_t bytes[4 << 20];
  int returns = 0;
  DLManagedTensor loan = vector(bytes, UINT8, (int64_t[]){sizeof bytes}, &returns);
  for (int lent = 1; lent <= LOANS; lent++) {
    succeed(L, tensa_push_dlpack(L, &loan));
    lua_pop(L, 1);
    EXPECT(lent - returns <= 4);
  }
  lua_close(L);
  EXPECT(returns == LOANS);
}

// Each of these assignments would overwrite elements that it has yet to read.
static void assigns_between_loans_that_overlap(lua_State *L) {
  enum { LENGTH = 100000 };
  static int32_t values[LENGTH];
  for (int i = 0; i < LENGTH; i++) values[i] = i;
  int returns = 0;
  int64_t length = LENGTH - 1;
  DLManagedTensor head = vector(values, INT32, &length, &returns);
  DLManagedTensor tail = vector(values + 1, INT32, &length, &returns);
  lend(L, "head", &head);
  lend(L, "tail", &tail);
  run(L, "tail[{}] = head:reverse(1); head:free(); tail:free()");
  for (int i = 1; i < LENGTH; i++) EXPECT(values[i] == LENGTH - 1 - i);

  lend(L, "alias", take(L, "own = tensa.range(1, 100000); return own"));
  run(L, "own[{}] = alias:reverse(1); assert(own:equal(tensa.range(100000, 1, -1)))");
}

// tensa's own buffers have slack after them. A host's may end where its pages do.
static void stays_inside_the_loan(lua_State *L) {
  int64_t page = sysconf(_SC_PAGESIZE), length = 48 * page;
  char *pages = mmap(NULL, length + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(pages != MAP_FAILED && mprotect(pages + page, length, PROT_READ | PROT_WRITE) == 0);
  for (int64_t i = 0; i < length; i++) pages[page + i] = (char)(i * 7 % 101);
  int returns = 0;
  DLManagedTensor loan = vector(pages + page, UINT8, &length, &returns);
  lend(L, "t", &loan);
  run(L,
      "local image = require 'tensa.image'\n"
      "local vit = require 'tensa.preprocess'.preset 'imagenet'\n"
      "local works = {\n"
      "  function(x) return x:reverse(3):permute(3, 1, 2):cast 'float32' end,\n"
      "  function(x) return x:reverse(1):reverse(2):clone() end,\n"
      "  function(x) return x:permute(2, 1, 3):clone() end,\n"
      "  function(x) return x[{{}, {}, 1}] * x[{{}, {}, -1}] end,\n"
      "  function(x) return x:sum(1) end,\n"
      "  function(x) return x:max(3) end,\n"
      "  function(x) return image.resize(x, {height = 37, width = 41}) end,\n"
      "  function(x) return image.resize(x, {height = #x, width = 301}) end,\n"
      "  function(x) return image.resize(x, {height = 9, width = 9, convention = 'opencv'}) end,\n"
      "  function(x) return vit(x).pixel_values end,\n"
      "  function(x) x[{}] = x:reverse(2); return x end,\n"
      "}\n"
      "for _, channels in ipairs {1, 3, 4} do\n"
      "  for _, work in ipairs(works) do\n"
      "    local image <close> = t:reshape(-1, 256, channels)\n"
      "    local expected = work(image:clone())\n"
      "    assert(work(image):equal(expected))\n"
      "  end\n"
      "end\n"
      "t = nil; collectgarbage()");
  EXPECT(returns == 1);
  munmap(pages, length + 2 * page);
}

static void gives_memory_back_if_tensa_cannot_load(void) {
  lua_State *L = luaL_newstate();
  refuse(L, matrix((int64_t[]){2, 2}, NULL, 0, NULL).dl_tensor, "call luaL_openlibs first");
  lua_close(L);
}

int main(void) {
  lua_State *L = new_state();
  reads_every_layout(L);
  takes_what_dlpack_leaves_optional(L);
  refuses_bad_tensors(L);
  checks_only_the_bools_that_it_is_lent(L);
  assigns_between_loans_that_overlap(L);
  stays_inside_the_loan(L);
  lua_close(L);
  gives_memory_back_after_its_last_view();
  gives_memory_back_while_the_host_keeps_lending(LUA_GCINC);
  gives_memory_back_while_the_host_keeps_lending(LUA_GCGEN);
  gives_memory_back_if_tensa_cannot_load();
  return EXIT_SUCCESS;
}
