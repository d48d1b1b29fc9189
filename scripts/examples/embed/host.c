// Lends a frame to a Lua script, and takes the script's result as a DLPack tensor.
// Usage: host prepare.lua
#include <dlpack/dlpack.h>
#include <inttypes.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensa.h>

enum { HEIGHT = 192, WIDTH = 256, CHANNELS = 3 };

static uint8_t pixels[HEIGHT][WIDTH][CHANNELS];

static void check(lua_State *L, int status) {
  if (status == LUA_OK) return;
  fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
  exit(EXIT_FAILURE);
}

// A camera's driver would queue the buffer again here.
static void on_return(DLManagedTensor *frame) {
  (void)frame;
  puts("the frame is ours again");
}

static void paint(void) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      pixels[y][x][0] = (uint8_t)x;
      pixels[y][x][1] = (uint8_t)y;
      pixels[y][x][2] = 255;
    }
  }
}

static void show_whether_copied(lua_State *L) {
  DLManagedTensor *seen = NULL;
  check(L, tensa_to_dlpack(L, -1, &seen));
  puts(seen->dl_tensor.data == pixels ? "Lua has our buffer" : "Lua has a copy");
  seen->deleter(seen);
}

static void show(const DLTensor *input) {
  if (input->ndim != 4 || input->dtype.code != kDLFloat || input->dtype.bits != 32) {
    fputs("the script must return float32 {N, C, H, W}\n", stderr);
    exit(EXIT_FAILURE);
  }
  const int64_t *shape = input->shape;
  printf("%" PRId64 " x %" PRId64 " x %" PRId64 " x %" PRId64 ", first pixel", shape[0], shape[1],
         shape[2], shape[3]);
  const float *values = input->data;
  for (int64_t channel = 0; values && channel < shape[1]; channel++)
    printf(" %.3f", values[channel * input->strides[1]]);
  putchar('\n');
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: host SCRIPT.lua\n", stderr);
    return EXIT_FAILURE;
  }
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  check(L, tensa_open(L));
  check(L, luaL_loadfile(L, argv[1]));

  int64_t shape[] = {HEIGHT, WIDTH, CHANNELS};
  DLManagedTensor frame = {
      .dl_tensor = {.data = pixels,
                    .device = {kDLCPU, 0},
                    .ndim = 3,
                    .dtype = {kDLUInt, 8, 1},
                    .shape = shape},
      .deleter = on_return,
  };
  check(L, tensa_push_dlpack(L, &frame));
  show_whether_copied(L);
  paint(); // after lending: a copy would have stayed black
  check(L, lua_pcall(L, 1, 1, 0));

  DLManagedTensor *input = NULL;
  check(L, tensa_to_dlpack(L, -1, &input));
  lua_close(L); // the result outlives it
  show(&input->dl_tensor);
  input->deleter(input);
  return EXIT_SUCCESS;
}
