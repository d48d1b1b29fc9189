#!/usr/bin/env bash
# Runs `tensa preprocess` as a Slurm job array, with one shard for each task.
# Usage: sbatch --array=1-N --cpus-per-task=C preprocess.sbatch ARG...
# The arguments are those of `tensa preprocess`. Submit the same line again to finish a job.
#SBATCH --job-name=tensa
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

: "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}"
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != SLURM_ARRAY_TASK_COUNT)); then
  echo "the array must have no gaps, as in --array=1-8" >&2
  exit 2
fi

exec tensa preprocess --jobs "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" \
  --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT" "$@"
