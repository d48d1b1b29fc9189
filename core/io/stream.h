// Opening what is read once from start to end, and so may be a pipe.
#ifndef TENSA_IO_STREAM_H
#define TENSA_IO_STREAM_H

#include <stdbool.h>
#include <stdio.h>

#include "tensa/status.h"

// Refuses a folder, and a pipe that has no writer within half a second. A device may never end or
// never answer, so it is refused unless the caller `takes_devices`. A failure sets errno, and `out`
// to NULL.
tensa_status open_stream(const char *path, bool takes_devices, FILE **out);

#endif
