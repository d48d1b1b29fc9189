add_engine_part(ops)
