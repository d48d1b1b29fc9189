// The texts of kernels/*.cl and core/formulas/*.inc, which embed.cmake builds into the library.
#ifndef TENSA_BACKEND_OPENCL_SOURCES_H
#define TENSA_BACKEND_OPENCL_SOURCES_H

extern const char dialect_cl[], grid_cl[], layout_cl[], blocks_cl[], map_cl[], map_packs_cl[],
    map_rows_cl[], map_tiles_cl[], fold_cl[], reduce_cl[], reduce_strips_cl[], indexed_cl[],
    scan_cl[], order_cl[], resize_cl[];
extern const char soft_parts_cl[], soft_primitives_cl[], soft_division_cl[], soft_library_cl[],
    soft_casts_cl[], soft_float64_cl[], soft_float64_library_cl[];
extern const char primitives_inc[], division_inc[], float64_inc[], narrow_inc[], integer_inc[],
    float_inc[], complex_inc[], random_inc[], running_sum_inc[], resize_inc[], wide_inc[];

#endif
