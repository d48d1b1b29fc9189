// Debian has three builds of OpenBLAS under one name. The serial one is not thread-safe, so its
// calls take turns. The other two would start threads of their own, and are told not to.
//
// Each running call takes a work buffer, which OpenBLAS maps when it has no free one and then
// keeps. If the mapping fails it retries for ever, so a call only starts where there is room.
#include "backend/cpu/openblas.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  BUFFER_BYTES = 129 << 20, // the most that it maps for one, on x86-64 and AArch64
  MOST_CALLS = 48,          // every build has a table for at least 50 buffers
};

static void *library;
static openblas_functions functions;
static __typeof__(cblas_ssyrk) *ssyrk;
static int most_calls; // 0 unless the library has loaded

// NULL unless the build uses OpenMP, where each calling thread has a count of threads of its own.
static int (*get_openmp_threads)(void);
static void (*set_openmp_threads)(int);
static _Thread_local int hosts_openmp_threads;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t call_ended = PTHREAD_COND_INITIALIZER;
static int running_calls;
static atomic_bool has_buffer;

// A forked child does not have the threads that were calling, and their buffers stay taken.
static void forget_calls(void) {
  pthread_mutex_init(&mutex, NULL);
  pthread_cond_init(&call_ended, NULL);
  running_calls = 0;
  has_buffer = false;
}

// On loading, it starts a thread with a buffer for each further core that the caller may use.
static void *open_without_threads(void) {
  cpu_set_t allowed, one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  bool is_confined = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                     sched_setaffinity(0, sizeof one, &one) == 0;
  void *opened = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  if (is_confined) sched_setaffinity(0, sizeof allowed, &allowed);
  return opened;
}

static void load(void) {
  library = open_without_threads();
  if (!library) return;
  __typeof__(openblas_set_num_threads) *set_threads = dlsym(library, "openblas_set_num_threads");
  __typeof__(openblas_get_parallel) *get_build = dlsym(library, "openblas_get_parallel");
  ssyrk = dlsym(library, "cblas_ssyrk");
  functions = (openblas_functions){dlsym(library, "cblas_sgemm"), dlsym(library, "cblas_dgemm"),
                                   dlsym(library, "cblas_cgemm"), dlsym(library, "cblas_zgemm"),
                                   dlsym(library, "cblas_sgemv"), dlsym(library, "cblas_dgemv")};
  if (!set_threads || !get_build || !ssyrk || !functions.sgemm || !functions.dgemm ||
      !functions.cgemm || !functions.zgemm || !functions.sgemv || !functions.dgemv)
    return;
  if (get_build() == OPENBLAS_OPENMP) {
    get_openmp_threads = dlsym(library, "omp_get_max_threads");
    set_openmp_threads = dlsym(library, "omp_set_num_threads");
    if (!get_openmp_threads || !set_openmp_threads) return;
  } else {
    set_threads(1);
  }
  most_calls = get_build() == OPENBLAS_SEQUENTIAL ? 1 : MOST_CALLS;
  pthread_atfork(NULL, NULL, forget_calls);
}

static bool has_room_for(int buffers) {
  size_t bytes = (size_t)buffers * BUFFER_BYTES;
  void *trial =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

static bool is_limited(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// One buffer is known to exist. Whether the calls beside it have mapped theirs yet is not.
static bool may_call(bool has_limit) {
  if (running_calls == 0) return true;
  return running_calls < most_calls && (!has_limit || has_room_for(running_calls));
}

const openblas_functions *openblas_enter(void) {
  pthread_mutex_lock(&mutex);
  if (running_calls > 0) {
    // A thread that met the lock held through these system calls would go to sleep.
    pthread_mutex_unlock(&mutex);
    bool has_limit = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA);
    pthread_mutex_lock(&mutex);
    while (!may_call(has_limit)) pthread_cond_wait(&call_ended, &mutex);
  }
  running_calls++;
  pthread_mutex_unlock(&mutex);
  if (set_openmp_threads) {
    hosts_openmp_threads = get_openmp_threads();
    set_openmp_threads(1);
  }
  return &functions;
}

void openblas_leave(void) {
  if (set_openmp_threads) set_openmp_threads(hosts_openmp_threads);
  pthread_mutex_lock(&mutex);
  running_calls--;
  pthread_cond_signal(&call_ended);
  pthread_mutex_unlock(&mutex);
}

tensa_status openblas_start(void) {
  static pthread_once_t loaded = PTHREAD_ONCE_INIT;
  pthread_once(&loaded, load);
  if (has_buffer) return TENSA_OK;
  if (!has_room_for(1))
    return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for OpenBLAS's buffer of %d MB",
                      BUFFER_BYTES >> 20);
  if (most_calls == 0)
    return TENSA_FAIL(TENSA_DEVICE_ERROR,
                      "cannot load OpenBLAS (libopenblas.so.0); install the package libopenblas0");
  // This maps the first buffer while the room is there. A small general product might not.
  float one = 1, square = 0;
  openblas_enter();
  ssyrk(CblasRowMajor, CblasUpper, CblasNoTrans, 1, 1, 1, &one, 1, 0, &square, 1);
  openblas_leave();
  has_buffer = true;
  return TENSA_OK;
}

void *openblas_find(const char *name) { return dlsym(library, name); }
