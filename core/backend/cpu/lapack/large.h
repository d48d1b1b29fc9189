// Factoring one large matrix on all cores. These leave what the LAPACK routine that they name does,
// up to rounding, and return its `info`. Given an arena without data, they only measure it.
#ifndef TENSA_BACKEND_CPU_LAPACK_LARGE_H
#define TENSA_BACKEND_CPU_LAPACK_LARGE_H

#include "backend/cpu/lapack/matrix.h"

// Of a square matrix. `potrf` also overwrites some of the upper triangle.
int large_getrf(matrix a, int *pivots);
int large_potrf(matrix a);

// Also makes `q`, unless that has no columns.
void large_geqrf(arena *room, matrix a, matrix factors, matrix q);

// Of a real matrix, whose norm is far from both ends of the range of floats.
int large_syevd(arena *room, matrix a, double *values);

// Likewise. `u` has no columns if only the values are wanted.
int large_gesdd(arena *room, matrix a, double *values, matrix u, matrix vt);

#endif
