add_core_library(onnx FEATURE onnx LINKS tensa_io)
