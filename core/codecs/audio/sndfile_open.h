// Opening a file of tensa's own with libsndfile, to read or to write.
#ifndef TENSA_CODECS_AUDIO_SNDFILE_OPEN_H
#define TENSA_CODECS_AUDIO_SNDFILE_OPEN_H

#include <sndfile.h>

// Like sf_open_virtual, but safe on several threads. A failure's cause is in tensa_last_error().
SNDFILE *open_with_sndfile(SF_VIRTUAL_IO access, int mode, SF_INFO *info, void *file);

#endif
