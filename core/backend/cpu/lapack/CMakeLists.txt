add_engine_part(lapack dependency::OpenBLAS)
