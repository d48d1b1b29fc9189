add_core_library(audio_track SOURCES codec.c LINKS tensa_io m)
add_core_library(audio_codecs FEATURE audio_file LINKS tensa_audio_track Threads::Threads
  SOURCES load.c mp3.c ogg.c resample.c save.c sndfile.c wav.c)
