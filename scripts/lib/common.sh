# shellcheck shell=bash
# What the scripts share: packages, the build, and the module paths that find it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TENSA_BUILD_DIR:-$root/build}

packages_in() {
  sed -n "s/^$1://p" "$root/scripts/lib/packages.txt"
  [[ $1 != features ]] ||
    grep -v ADVICE "$root/core/features.cmake" | grep -oE '\b[a-z0-9.+-]+-dev\b' | sort -u
}

# Installs whichever Debian packages of the named groups of packages.txt are missing.
install_packages() {
  local group package missing=() as_root=()
  for group; do
    for package in $(packages_in "$group"); do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
    done
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu; assuming that you have: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Runs a command whose builds find conda-forge's ONNX Runtime, and whose specs insist on it.
with_onnxruntime() {
  local prefix=${TENSA_TOOLS_DIR:-$root/.cache/tools}/onnxruntime
  [[ -e $prefix/lib/libonnxruntime.so ]] ||
    micromamba create -y -q -p "$prefix" -c conda-forge 'onnxruntime-cpp=1.24.2=*cpu*'
  CMAKE_PREFIX_PATH=$prefix TENSA_TEST_ONNX=$prefix "$@"
}

# Configures with the given CMake options and builds, showing the log only if that fails.
build_tensa() {
  local log=$build/build.log
  [[ -d $build ]] || echo "Building tensa in $build" >&2
  mkdir -p "$build"
  if ! { cmake -S "$root" -B "$build" "$@" && cmake --build "$build" -j "$(nproc)"; } >"$log" 2>&1; then
    cat "$log" >&2
    return 1
  fi
}

# Lua reads the versioned variables first, so those are the ones to extend.
use_build() {
  export LUA_PATH_5_4="$build/lua/?.lua;$build/lua/?/init.lua;${LUA_PATH_5_4:-${LUA_PATH:-;}}"
  export LUA_CPATH_5_4="$build/lua/?.so;${LUA_CPATH_5_4:-${LUA_CPATH:-;}}"
}

# The values of TENSA_CPU that choose other kernels on this machine than the default does.
lower_cpu_levels() {
  ! grep -qw avx512_vbmi2 /proc/cpuinfo || echo avx2
  ! grep -qw avx2 /proc/cpuinfo || echo baseline
}

# Runs two functions at once, and fails if either does. The second's output is shown afterwards.
side_by_side() {
  local log first second status=0
  log=$(mktemp)
  "$1" &
  first=$!
  "$2" >"$log" 2>&1 &
  second=$!
  wait "$first" || status=1
  wait "$second" || status=1
  cat "$log"
  rm "$log"
  return "$status"
}

# Fails unless every OpenCL kernel is named in one of these traces of spec/opencl/mock.
require_every_kernel() {
  local unused
  unused=$(sed -n 's/^kernel void \([a-z_]*\).*/\1/p' "$root"/core/backend/opencl/kernels/*.cl |
    grep -vxFf <(cat "$@") || true)
  [[ -z $unused ]] || { echo "These kernels never ran: $unused" >&2 && return 1; }
}
