#include "backend/cpu/lapack/routines.h"

#include <pthread.h>

#include "backend/cpu/openblas.h"

static lapack_routines tables[2];
static const char *missing;

static void *find(const char *name) {
  void *routine = openblas_find(name);
  if (!routine) missing = name;
  return routine;
}

#define TWINS(name) .name = find(is_complex ? "z" #name "_" : "d" #name "_")
#define SINGLE(name) .name = find(#name "_")

static void fill_tables(void) {
  for (int is_complex = 0; is_complex < 2; is_complex++)
    tables[is_complex] = (lapack_routines){
        .is_complex = is_complex,
        .orgqr = find(is_complex ? "zungqr_" : "dorgqr_"),
        TWINS(gemm),
        TWINS(trsm),
        TWINS(laswp),
        TWINS(larft),
        TWINS(larfb),
        TWINS(getrf),
        TWINS(getrs),
        TWINS(gesv),
        TWINS(potrf),
        TWINS(geqrf),
        SINGLE(dgemv),
        SINGLE(dsymv),
        SINGLE(dlarfg),
        SINGLE(dstedc),
        SINGLE(dlaed1),
        SINGLE(dlapmt),
        SINGLE(dbdsdc),
        SINGLE(dsyevd),
        SINGLE(zheevd),
        SINGLE(dgesdd),
        SINGLE(zgesdd),
        SINGLE(dgelsd),
        SINGLE(zgelsd),
    };
}

tensa_status find_routines(bool is_complex, const lapack_routines **out) {
  static pthread_once_t filled = PTHREAD_ONCE_INIT;
  TENSA_TRY(openblas_start());
  pthread_once(&filled, fill_tables);
  *out = &tables[is_complex];
  return missing
             ? TENSA_FAIL(TENSA_DEVICE_ERROR, "this build of OpenBLAS has no LAPACK (%s)", missing)
             : TENSA_OK;
}
