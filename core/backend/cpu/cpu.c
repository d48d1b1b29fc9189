// The CPU as a device: its memory and its choice of kernels.
#include "backend/cpu/cpu.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "backend/cpu/kernels/kernels.h"
#include "base/integers.h"
#include "tensa/worker.h"

enum { HUGE_PAGE = 2 << 20, MAPPED_MINIMUM = 1 << 20 };

// Large buffers bypass malloc, which may keep freed ones from the system.
static void *map_pages(size_t bytes) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  // Faulting in 4 KB pages costs many times more than filling them.
  if (bytes >= HUGE_PAGE) madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

static tensa_status allocate(tensa_device *device, int64_t bytes, void **memory) {
  *memory =
      bytes >= MAPPED_MINIMUM ? map_pages((size_t)bytes) : aligned_alloc(CACHE_LINE, (size_t)bytes);
  if (*memory) return TENSA_OK;
  return TENSA_FAIL(TENSA_NO_MEMORY, "not enough memory on %s for %" PRId64 " bytes", device->id,
                    bytes);
}

static void deallocate(tensa_device *device, void *memory, int64_t bytes) {
  (void)device;
  if (bytes >= MAPPED_MINIMUM)
    munmap(memory, (size_t)bytes);
  else
    free(memory);
}

static tensa_status upload(tensa_storage *storage, int64_t at, int64_t length, const void *from) {
  memcpy((char *)storage->memory + at, from, (size_t)length);
  return TENSA_OK;
}

static tensa_status download(tensa_storage *storage, int64_t at, int64_t length, void *to) {
  memcpy(to, (const char *)storage->memory + at, (size_t)length);
  return TENSA_OK;
}

static tensa_status synchronize(tensa_device *device) {
  (void)device;
  return TENSA_OK;
}

static const backend_table cpu_backend = {
    .upload = upload,
    .download = download,
    .synchronize = synchronize,
    .map = cpu_map,
    .reduce = cpu_reduce,
    .copy_indexed = cpu_copy_indexed,
    .scan = cpu_scan,
    .scan_products = cpu_scan_products,
    .search = cpu_search,
    .add_at = cpu_add_at,
    .sort = cpu_sort,
    .find_true = cpu_find_true,
    .find_extremes = cpu_find_extremes,
    .softmax = cpu_softmax,
    .multiply_matrices = cpu_multiply_matrices,
    .resize = cpu_resize,
};

static tensa_device cpu = {
    .backend = &cpu_backend,
    .is_host = true,
    .id = "cpu",
    .memory = {.allocate = allocate, .deallocate = deallocate},
};

kernel_table cpu_kernels;
struct cache_sizes cpu_caches;

// Some systems do not say, and give 0.
static int64_t cache_size(int name, int64_t usual) {
  long bytes = sysconf(name);
  return bytes > 0 ? bytes : usual;
}

static struct cache_sizes find_caches(void) {
  // A server reports the last cache of the whole chip, of which a process gets only a part.
  const int64_t largest_share = 32 << 20;
  return (struct cache_sizes){cache_size(_SC_LEVEL1_DCACHE_SIZE, 32 << 10),
                              cache_size(_SC_LEVEL2_CACHE_SIZE, 512 << 10),
                              smaller(cache_size(_SC_LEVEL3_CACHE_SIZE, 16 << 20), largest_share)};
}

#ifdef __x86_64__
static bool has_avx2(void) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  bool has_f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
  return has_f16c && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

// No kernel uses VBMI2. The processors before it lower their clock for 512-bit arithmetic, which
// slows the rest of the program too.
static bool has_avx512(void) {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
}

static bool is_held_to(const char *level) {
  const char *highest = getenv("TENSA_CPU");
  return highest && strcmp(highest, level) == 0;
}
#endif

#define INSTALL(file, set) install_##file##_##set(&cpu_kernels);

static const char *install_kernels(void) {
#ifdef __x86_64__
  if (has_avx2() && !is_held_to("baseline")) {
    if (has_avx512() && !is_held_to("avx2")) {
      KERNEL_FILES(INSTALL, avx2, avx512)
      return "AVX-512";
    }
    KERNEL_FILES(INSTALL, avx2, avx2)
    return "AVX2";
  }
#endif
  KERNEL_FILES(INSTALL, baseline, baseline)
  return "baseline";
}

static void start_cpu(void) {
  cpu_caches = find_caches();
  snprintf(cpu.name, sizeof cpu.name, "CPU (%s kernels)", install_kernels());
  cpu.facts = (tensa_device_facts){.kind = "CPU", .memory = tensa_memory_quota()};
  cpu.memory.cache_limit = storage_cache_limit(cpu.facts.memory);
}

tensa_device *tensa_cpu(void) {
  static pthread_once_t started = PTHREAD_ONCE_INIT;
  pthread_once(&started, start_cpu);
  return &cpu;
}
