add_core_library(text FEATURE tokenizer LINKS tensa_safetensors m)
