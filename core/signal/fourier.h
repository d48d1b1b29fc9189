// Fourier transforms on the CPU.
#ifndef TENSA_SIGNAL_FOURIER_H
#define TENSA_SIGNAL_FOURIER_H

#include "tensa/tensor.h"

// Cuts `samples` into frames of the window's length, one every `hop` samples, and transforms each
// frame times the window. Both are float32 vectors. Gives complex64 {frames, length / 2 + 1}.
tensa_status tensa_frame_spectra(const tensa_tensor *samples, const tensa_tensor *window,
                                 int64_t hop, tensa_tensor *out);

// Transforms each line of complex64 {count, length}, without scaling in either direction.
tensa_status tensa_transform_lines(const tensa_tensor *lines, bool is_inverse, tensa_tensor *out);

#endif
