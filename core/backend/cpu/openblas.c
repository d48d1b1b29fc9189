// Each running product takes one of OpenBLAS's work buffers. When it cannot map another, OpenBLAS
// retries for ever, and when its table of them is full, it prints and may crash. So the buffers are
// made here, where that can be an error, and no more products run at once than there are buffers.
#include "backend/cpu/openblas.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/integers.h"

enum {
  BUFFER_BYTES = 129 << 20, // the most that it maps for one, on x86-64 and AArch64
  // Its table has room for twice its MAX_THREADS, or 50. Half may belong to its own threads.
  LEAST_BUFFERS = 25,
  MOST_BUFFERS = 256,
};

static void *library;
static openblas_functions functions;
static void *(*take_buffer)(int);
static void (*return_buffer)(void *);
static int buffer_limit; // 0 unless the library has loaded

static pthread_mutex_t growth_mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int buffer_count, threads_wanted;
static sem_t free_buffers;

// A forked child does not have the threads that held these.
static void forget_buffers(void) {
  pthread_mutex_init(&growth_mutex, NULL);
  sem_init(&free_buffers, 0, 0);
  buffer_count = threads_wanted = 0;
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
  __typeof__(openblas_get_config) *get_config = dlsym(library, "openblas_get_config");
  take_buffer = dlsym(library, "blas_memory_alloc");
  return_buffer = dlsym(library, "blas_memory_free");
  functions = (openblas_functions){dlsym(library, "cblas_sgemm"), dlsym(library, "cblas_dgemm"),
                                   dlsym(library, "cblas_cgemm"), dlsym(library, "cblas_zgemm"),
                                   dlsym(library, "cblas_sgemv"), dlsym(library, "cblas_dgemv")};
  if (!set_threads || !get_config || !take_buffer || !return_buffer || !functions.sgemm ||
      !functions.dgemm || !functions.cgemm || !functions.zgemm || !functions.sgemv ||
      !functions.dgemv)
    return;
  set_threads(1);
  const char *setting = strstr(get_config(), "MAX_THREADS=");
  long max_threads = setting ? strtol(strchr(setting, '=') + 1, NULL, 10) : 0;
  buffer_limit = (int)smaller(larger(max_threads, LEAST_BUFFERS), MOST_BUFFERS);
  forget_buffers();
  pthread_atfork(NULL, NULL, forget_buffers);
}

static bool has_room_for_buffer(void) {
  void *trial =
      mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, BUFFER_BYTES) == 0;
}

// OpenBLAS maps a buffer when all that it has are taken, and then keeps it.
static void make_buffers(int wanted) {
  pthread_mutex_lock(&growth_mutex);
  if (wanted > buffer_count && has_room_for_buffer()) {
    void *taken[MOST_BUFFERS];
    int count = 0;
    for (int i = 0; i < buffer_count; i++) openblas_enter();
    while (count < wanted && (count < buffer_count || has_room_for_buffer()))
      taken[count++] = take_buffer(0);
    for (int i = 0; i < count; i++) return_buffer(taken[i]);
    for (int i = 0; i < count; i++) openblas_leave();
    buffer_count = count;
  }
  pthread_mutex_unlock(&growth_mutex);
}

tensa_status openblas_start_job(int threads) {
  static pthread_once_t loaded = PTHREAD_ONCE_INIT;
  pthread_once(&loaded, load);
  if (buffer_limit == 0)
    return TENSA_FAIL(TENSA_DEVICE_ERROR,
                      "cannot load OpenBLAS (libopenblas.so.0); install the package libopenblas0");
  int wanted = (int)smaller(atomic_fetch_add(&threads_wanted, threads) + threads, buffer_limit);
  if (wanted > buffer_count) make_buffers(wanted);
  if (buffer_count > 0) return TENSA_OK;
  openblas_end_job(threads);
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory for OpenBLAS's buffer of %d MB",
                    BUFFER_BYTES >> 20);
}

void openblas_end_job(int threads) { threads_wanted -= threads; }

const openblas_functions *openblas_enter(void) {
  TEMP_FAILURE_RETRY(sem_wait(&free_buffers));
  return &functions;
}

void openblas_leave(void) { sem_post(&free_buffers); }

tensa_status openblas_find(const char *name, void **out) {
  *out = dlsym(library, name);
  return *out ? TENSA_OK
              : TENSA_FAIL(TENSA_DEVICE_ERROR, "this build of OpenBLAS has no LAPACK (%s)", name);
}
