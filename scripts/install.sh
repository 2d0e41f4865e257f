#!/usr/bin/env bash
# Installs what the named groups need and this machine lacks. With nothing missing, it uses neither root nor a network.
set -euo pipefail

root=$(dirname -- "$(readlink -f -- "$0")")/..
# shellcheck source=scripts/common.sh
source "$root/scripts/common.sh"

missing=()

# program NAME PACKAGE
program() {
  command -v "$1" >/dev/null || missing+=("$2")
}

# header NAME PACKAGE
header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | c++ -E -x c++ - &>/dev/null || missing+=("$2")
}

install_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null; then
    echo "Install the equivalents of these Debian packages, then try again: $*" >&2
    exit 1
  fi
  echo "Installing $*" >&2
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

install_python_tools() {
  local wanted=$root/scripts/requirements.txt venv=$root/build/venv
  cmp --silent "$wanted" "$venv/requirements.txt" && return
  echo "Installing the Python tools in build/venv" >&2
  quietly python3 -m venv --clear "$venv"
  quietly "$venv/bin/pip" install --no-compile --requirement "$wanted"
  cp "$wanted" "$venv/requirements.txt"
}

for group in "$@"; do
  case $group in
    build)
      program c++ g++
      program cmake cmake
      program ninja ninja-build
      ;;
    simulator) header boost/context/fiber.hpp libboost-context-dev ;;
    tests) header gtest/gtest.h libgtest-dev ;;
    benchmarks) header CLI/CLI.hpp libcli11-dev ;&
    c)
      header fmt/format.h libfmt-dev
      header nlohmann/json.hpp nlohmann-json3-dev
      ;;
    mpi)
      program mpirun openmpi-bin
      # Debian's openmpi-bin has an mpicxx, but no headers.
      mpicxx -E -x c++ - <<<'#include <mpi.h>' &>/dev/null || missing+=(libopenmpi-dev)
      ;;
    package)
      program git git
      program make make
      program pkg-config pkgconf
      ;;
    cache) program ccache ccache ;;
    clang) program clang++-19 clang-19 ;;
    linters)
      program clang-format-19 clang-format-19
      program clang-tidy-22 clang-tidy-22
      program git git
      program shellcheck shellcheck
      ;;
    python)
      python3 -c 'import ensurepip' &>/dev/null || missing+=(python3-venv)
      [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] || missing+=(python3-dev)
      ;;
    *)
      echo "usage: scripts/install.sh [build|simulator|tests|c|benchmarks|mpi|package|cache|clang|linters|python]..." >&2
      exit 2
      ;;
  esac
done

if ((${#missing[@]} > 0)); then install_packages "${missing[@]}"; fi
if [[ " $* " == *" python "* ]]; then install_python_tools; fi
