// Times copies on an OpenCL device, for `tensa devices --check`.
#include <time.h>

#include "support/arguments.h"
#include "tensa/copy.h"
#include "tensa/index.h"

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Returns the seconds that it takes to copy the second tensor into the first.
static int time_copy(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *target = check_tensor(L, 1, "the target");
  const tensa_tensor *source = check_tensor(L, 2, "the source");
  bool is_by_driver = current_binding(L)->variant;
  double start = now();
  check_status(L, is_by_driver ? tensa_driver_copy(target, source) : tensa_assign(target, source));
  check_status(L, tensa_synchronize(tensa_device_of(target)));
  lua_pushnumber(L, now() - start);
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_copy_timer(lua_State *L);

int luaopen_tensa_internal_copy_timer(lua_State *L) {
  static const binding functions[] = {
      {"by_driver", time_copy, true}, {"by_kernel", time_copy, false}, {0}};
  return open_private_module(L, functions);
}
