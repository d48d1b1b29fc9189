# Tests that drive the kernels through the C interface, against naive loops.
