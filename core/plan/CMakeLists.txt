add_engine_part(plan)
