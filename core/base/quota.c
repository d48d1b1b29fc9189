#include "base/quota.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tensa/worker.h"

// The number at a position on a file's first line. "max", -1 and a missing file all mean no limit.
static double read_limit(const char *folder, const char *name, int position) {
  char path[PATH_MAX + 32], line[64] = "", *rest = line;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return INFINITY;
  bool was_read = fgets(line, sizeof line, file);
  fclose(file);
  long long number = 0;
  for (int at = 0; was_read && at <= position; at++) number = strtoll(rest, &rest, 10);
  return number > 0 ? (double)number : INFINITY;
}

// Each of these takes the files of either version of control groups. fmin passes over the NaN that
// a missing pair of limits gives.
static double cores_in(const char *folder) {
  return fmin(read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1),
              read_limit(folder, "cpu.cfs_quota_us", 0) /
                  read_limit(folder, "cpu.cfs_period_us", 0));
}

static double bytes_in(const char *folder) {
  return fmin(read_limit(folder, "memory.max", 0), read_limit(folder, "memory.limit_in_bytes", 0));
}

// A group is also held to the limits of those above it. In a container, only the top one may exist.
static void apply_from(char *folder, size_t top_length, cgroup_limits *limits) {
  for (; strlen(folder) >= top_length; *strrchr(folder, '/') = '\0') {
    limits->cores = fmin(limits->cores, cores_in(folder));
    limits->bytes = fmin(limits->bytes, bytes_in(folder));
  }
}

// A line is "4:cpu,cpuacct:/job" in version 1, and "0::/job" in version 2, which has one tree.
cgroup_limits read_cgroups(const char *membership, const char *tree) {
  cgroup_limits limits = {INFINITY, INFINITY};
  FILE *groups = fopen(membership, "re");
  if (!groups) return limits;
  char line[PATH_MAX], folder[PATH_MAX];
  while (fgets(line, sizeof line, groups)) {
    char *rest = line;
    strsep(&rest, ":");
    const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    if (group && (!*controllers || strstr(controllers, "cpu") || strstr(controllers, "memory")) &&
        snprintf(folder, sizeof folder, "%s/%s%s", tree, controllers, group) < PATH_MAX)
      apply_from(folder, strlen(tree), &limits);
  }
  fclose(groups);
  return limits;
}

static cgroup_limits own_limits;

static void read_own_limits(void) {
  own_limits = read_cgroups("/proc/self/cgroup", "/sys/fs/cgroup");
}

static cgroup_limits limits_of_process(void) {
  static pthread_once_t was_read = PTHREAD_ONCE_INIT;
  pthread_once(&was_read, read_own_limits);
  return own_limits;
}

int core_quota(void) {
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  return (int)fmin(cores, ceil(limits_of_process().cores));
}

int64_t tensa_memory_quota(void) {
  double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  struct rlimit addresses;
  if (getrlimit(RLIMIT_AS, &addresses) == 0) bytes = fmin(bytes, (double)addresses.rlim_cur);
  return (int64_t)fmin(bytes, limits_of_process().bytes);
}
