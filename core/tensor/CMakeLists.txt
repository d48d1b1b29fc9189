add_engine_part(tensor)
