#ifndef TENSA_BASE_BACKGROUND_H
#define TENSA_BASE_BACKGROUND_H

#include <stdbool.h>

// Starts a thread that nobody joins, and that leaves signals to the host's own threads.
bool start_in_background(void *(*run)(void *argument), void *argument);

#endif
