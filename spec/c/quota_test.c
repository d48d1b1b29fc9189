// Reads the control groups of made-up machines, laid out as the kernel's documentation says.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/quota.h"

static int check(const char *setup, double cores, double bytes) {
  char command[1024];
  snprintf(command, sizeof command,
           "rm -rf machine && mkdir -p machine/tree && cd machine/tree && %s", setup);
  if (system(command) != 0) return 1; // NOLINT(cert-env33-c)
  cgroup_limits got = read_cgroups("machine/groups", "machine/tree");
  if (got.cores == cores && got.bytes == bytes) return 0;
  printf("%s: got %g cores and %g bytes\n", setup, got.cores, got.bytes);
  return 1;
}

int main(void) {
  int failures = check("true", INFINITY, INFINITY);
  // A container, whose own group is the top of the tree.
  failures +=
      check("echo 0::/ >../groups; echo 150000 100000 >cpu.max; echo 4096 >memory.max", 1.5, 4096);
  // A step of a Slurm job, which is limited further up.
  failures += check("echo 0::/job/step >../groups; mkdir -p job/step; echo 8192 >job/memory.max;"
                    "echo max >job/step/memory.max; echo max 100000 >job/step/cpu.max",
                    INFINITY, 8192);
  // Version 1 in a container, where the group's path is the host's.
  failures += check("printf '4:memory:/docker/1\\n3:cpu,cpuacct:/docker/1\\n' >../groups;"
                    "mkdir memory cpu,cpuacct; echo 1024 >memory/memory.limit_in_bytes;"
                    "cd cpu,cpuacct; echo 200000 >cpu.cfs_quota_us; echo 50000 >cpu.cfs_period_us",
                    4, 1024);
  failures += check("echo 3:cpu:/ >../groups; mkdir cpu; echo -1 >cpu/cpu.cfs_quota_us;"
                    "echo 100000 >cpu/cpu.cfs_period_us",
                    INFINITY, INFINITY);
  return failures > 0;
}
