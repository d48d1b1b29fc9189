// tensa_to_dlpack, and the rest of the C API.
#include <pthread.h>

#include "host.h"

// The codes are dlpack.h 1.1's, and the bytes are the number 1 in each format.
static void exchanges_every_dtype(lua_State *L) {
  static const struct {
    const char *name;
    uint8_t code, bits, one[16];
  } dtypes[] = {
      {"bool", 6, 8, {1}},
      {"int8", 0, 8, {1}},
      {"int16", 0, 16, {1}},
      {"int32", 0, 32, {1}},
      {"int64", 0, 64, {1}},
      {"uint8", 1, 8, {1}},
      {"uint16", 1, 16, {1}},
      {"uint32", 1, 32, {1}},
      {"uint64", 1, 64, {1}},
      {"float16", 2, 16, {0, 0x3c}},
      {"float32", 2, 32, {0, 0, 0x80, 0x3f}},
      {"float64", 2, 64, {[6] = 0xf0, 0x3f}},
      {"bfloat16", 4, 16, {0x80, 0x3f}},
      {"complex64", 5, 64, {0, 0, 0x80, 0x3f}},
      {"complex128", 5, 128, {[6] = 0xf0, 0x3f}},
      {"float8_e4m3fn", 10, 8, {0x38}},
      {"float8_e5m2", 12, 8, {0x3c}},
      {"float8_e4m3fnuz", 11, 8, {0x40}},
      {"float8_e5m2fnuz", 13, 8, {0x40}},
      {"float8_e8m0fnu", 14, 8, {0x7f}},
  };
  for (size_t i = 0; i < sizeof dtypes / sizeof *dtypes; i++) {
    lua_pushstring(L, dtypes[i].name);
    lua_setglobal(L, "dtype");
    DLManagedTensor *taken = take(L, "return tensa.ones({1}, dtype)");
    DLDataType dtype = taken->dl_tensor.dtype;
    EXPECT(dtype.code == dtypes[i].code && dtype.bits == dtypes[i].bits && dtype.lanes == 1);
    EXPECT(memcmp(taken->dl_tensor.data, dtypes[i].one, dtype.bits / 8) == 0);
    lend(L, "t", taken);
    run(L, "assert(t.dtype == dtype)");
  }
}

static void expect_matrix(DLManagedTensor *taken, const int32_t values[6]) {
  const DLTensor *tensor = &taken->dl_tensor;
  EXPECT(tensor->device.device_type == kDLCPU && tensor->device.device_id == 0);
  EXPECT(tensor->ndim == 2 && tensor->shape[0] == 2 && tensor->shape[1] == 3);
  EXPECT(tensor->strides[0] == 3 && tensor->strides[1] == 1 && tensor->byte_offset == 0);
  EXPECT(memcmp(tensor->data, values, 6 * sizeof *values) == 0);
  taken->deleter(taken);
}

static void gives_row_major_tensors_on_the_cpu(lua_State *L) {
  run(L, "t = tensa.range(1, 9, 1, 'int32'):reshape(3, 3)[{{2, 3}}]");
  expect_matrix(take(L, "return t"), (int32_t[]){4, 5, 6, 7, 8, 9});
  expect_matrix(take(L, "return t:reverse(2)"), (int32_t[]){6, 5, 4, 9, 8, 7});
  expect_matrix(take(L, "return t[1]:broadcast_to {2, 3}"), (int32_t[]){4, 5, 6, 4, 5, 6});
  expect_matrix(take(L, "return (t:to 'opencl' * 2):reverse(1)"),
                (int32_t[]){14, 16, 18, 8, 10, 12});

  DLManagedTensor *shared = take(L, "return t");
  run(L, "t[{1, 1}] = -1; t:free()");
  expect_matrix(shared, (int32_t[]){-1, 5, 6, 7, 8, 9});

  DLManagedTensor *empty = take(L, "return tensa.zeros {0, 3}");
  EXPECT(!empty->dl_tensor.data && empty->dl_tensor.shape[1] == 3);
  empty->deleter(empty);
  DLManagedTensor *scalar = take(L, "return tensa.full({}, 5, 'int32')");
  EXPECT(scalar->dl_tensor.ndim == 0 && *(int32_t *)scalar->dl_tensor.data == 5);
  scalar->deleter(scalar);
}

static void tells_tensors_from_other_values(lua_State *L) {
  run(L, "local freed = tensa.ones {1}; freed:free()\n"
         "return tensa.ones {1}, freed, io.stdout, 'text', tensa.ones {1}:broadcast_to {1 << 61}");
  EXPECT(tensa_is_tensor(L, 1) == 1 && tensa_is_tensor(L, -4) == 1);
  EXPECT(!tensa_is_tensor(L, 3) && !tensa_is_tensor(L, 4) && !tensa_is_tensor(L, 6));
  DLManagedTensor *taken = &(DLManagedTensor){0};
  fail_with(L, tensa_to_dlpack(L, 2, &taken), "tensa_to_dlpack: the value has been freed");
  EXPECT(!taken);
  fail_with(L, tensa_to_dlpack(L, -2, &taken), "the value must be a tensor, got \"text\"");
  fail_with(L, tensa_to_dlpack(L, 6, &taken), "the value must be a tensor, got nil");
  fail_with(L, tensa_to_dlpack(L, 5, &taken), "is too large");
  EXPECT(lua_gettop(L) == 5);
  lua_settop(L, 0);
}

static void *delete_tensor(void *taken) {
  expect_matrix(taken, (int32_t[]){7, 7, 7, 7, 7, 7});
  return NULL;
}

static void lets_a_tensor_outlive_its_state(void) {
  lua_State *L = new_state();
  DLManagedTensor *taken = take(L, "return tensa.full({2, 3}, 7, 'int32')");
  lua_close(L);
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, delete_tensor, taken) == 0);
  pthread_join(thread, NULL);
  L = new_state();
  run(L, "assert(tensa.memory().live == 0)");
  lua_close(L);
}

static void opens_once_and_only_when_needed(void) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  run(L, "return require 'tensa'.ones {1}, require 'tensa'.version");
  EXPECT(tensa_is_tensor(L, 1) && strcmp(lua_tostring(L, 2), tensa_version()) == 0);
  run(L, "require, package = nil");
  succeed(L, tensa_open(L));
  EXPECT(tensa_is_tensor(L, 1) && lua_gettop(L) == 2);
  lua_close(L);
}

int main(void) {
  lets_a_tensor_outlive_its_state();
  lua_State *L = new_state();
  exchanges_every_dtype(L);
  gives_row_major_tensors_on_the_cpu(L);
  tells_tensors_from_other_values(L);
  lua_close(L);
  opens_once_and_only_when_needed();
  return EXIT_SUCCESS;
}
