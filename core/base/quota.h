// The limits that Linux's control groups put on this process, as in a container or a Slurm job.
#ifndef TENSA_BASE_QUOTA_H
#define TENSA_BASE_QUOTA_H

// Infinite where there is no limit.
typedef struct {
  double cores, bytes;
} cgroup_limits;

// Takes the paths of /proc/self/cgroup and of /sys/fs/cgroup.
cgroup_limits read_cgroups(const char *membership, const char *tree);

// The cores that the process may run on, or fewer if its share of processor time is smaller.
int core_quota(void);

#endif
