// The CPU's half of audio.stft and of tensa.fft.
#include "signal/fourier.h"

#include "support/arguments.h"

static int frame_spectra(lua_State *L) {
  take_arguments(L, 3);
  const tensa_tensor *samples = check_tensor(L, 1, "the samples");
  const tensa_tensor *window = check_tensor(L, 2, "the window");
  int64_t hop = check_integer(L, 3, "the hop");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_frame_spectra(samples, window, hop, out));
  return 1;
}

static int transform(lua_State *L) {
  take_arguments(L, 2);
  const tensa_tensor *lines = check_tensor(L, 1, "the lines");
  tensa_tensor *out = push_tensor(L);
  RUN(L, tensa_transform_lines(lines, lua_toboolean(L, 2), out));
  return 1;
}

__attribute__((visibility("default"))) int luaopen_tensa_internal_fourier(lua_State *L);

int luaopen_tensa_internal_fourier(lua_State *L) {
  static const binding functions[] = {
      {"frame_spectra", frame_spectra, 0}, {"transform", transform, 0}, {0}};
  return open_module(L, functions);
}
