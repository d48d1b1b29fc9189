add_core_library(audio_codecs FEATURE audio_file LINKS tensa_io Threads::Threads m)
