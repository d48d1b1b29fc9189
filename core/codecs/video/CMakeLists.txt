add_core_library(video_codecs FEATURE ffmpeg LINKS tensa_audio_track tensa_pixels Threads::Threads)
