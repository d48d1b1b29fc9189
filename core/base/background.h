#ifndef TENSA_BASE_BACKGROUND_H
#define TENSA_BASE_BACKGROUND_H

#include <stdbool.h>

// Starts a thread that nobody joins, and that leaves signals, but for its faults, to the host.
bool start_in_background(void *(*run)(void *argument), void *argument);

#endif
