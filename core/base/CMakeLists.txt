add_engine_part(base)
