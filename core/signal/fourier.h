// Fourier transforms of real samples on the CPU.
#ifndef TENSA_SIGNAL_FOURIER_H
#define TENSA_SIGNAL_FOURIER_H

#include "tensa/tensor.h"

// Cuts `samples` into frames of the window's length, one every `hop` samples, and transforms each
// frame times the window. Both are float32 vectors. Gives complex64 {frames, length / 2 + 1}.
tensa_status tensa_frame_spectra(const tensa_tensor *samples, const tensa_tensor *window,
                                 int64_t hop, tensa_tensor *out);

#endif
