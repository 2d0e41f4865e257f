#!/usr/bin/env bash
# Tests the Rust crate, and installs what that needs except the CUDA toolkit.
set -euo pipefail

cd -- "$(dirname -- "$(readlink -f -- "$0")")"
root=$(dirname -- "$PWD")
# shellcheck source=scripts/common.sh
source "$root/scripts/common.sh"

usage() {
  cat <<'END'
usage: rust/check.sh STAGE...

  test     cargo test, on the host back end
  ptx      builds the kernels to PTX, assembles them, and counts their barriers and shuffles (needs ptxas)
  lint     rustfmt, clippy for both back ends, and cargo doc
  package  packs the crate, and uses it from outside the checkout
  release  cargo test, on the tests of release $COHORT_RELEASE as ./test release lays them out
  gpu      runs the example and the test kernels on a GPU, also under compute-sanitizer
  bench    times kernels against C++, and writes CSV (needs nvcc)

gpu and bench build into build/rust/gpu, and stop there without a GPU.
A machine without cargo runs a copy of that folder.
END
}

build=$root/build/rust
ready=$build/gpu
export CARGO_TARGET_DIR=$build CARGO_INCREMENTAL=0 CARGO_NET_OFFLINE=true RUSTFLAGS=-Dwarnings RUSTDOCFLAGS=-Dwarnings

fail() {
  echo "rust/check.sh: $*" >&2
  exit 1
}

# from_conda FOLDER PACKAGE
from_conda() {
  [[ -e $1/complete ]] && return
  command -v micromamba >/dev/null || fail "install $2 with rustup, or install micromamba"
  echo "Installing $2 in $1" >&2
  quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "$2"
  touch "$1/complete"
}

rust_version() { rustc --version | cut -d ' ' -f 2; }

# has_rust OLDEST_VERSION
has_rust() {
  cargo clippy --version && cargo fmt --version && printf '%s\n' "$1" "$(rust_version)" | sort -CV
}

need_rust() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  "$root/scripts/install.sh" build
  if ! has_rust "$oldest" &>/dev/null; then
    from_conda "$build/toolchain" "rust=$oldest"
    export PATH=$build/toolchain/bin:$PATH
  fi
}

need_rust_source() {
  local library=lib/rustlib/src/rust/library
  need_rust
  [[ -d ${RUST_SRC_PATH:-$(rustc --print sysroot)/$library} ]] && return
  command -v micromamba >/dev/null || { quietly rustup component add rust-src && return; }
  from_conda "$build/source-$(rust_version)" "rust-src=$(rust_version)"
  RUST_SRC_PATH=$build/source-$(rust_version)/$library
  export RUST_SRC_PATH
}

# checks_to_ptx FEATURES OUTPUT [SCRIPT]
checks_to_ptx() {
  bash "${3:-build-ptx.sh}" checks "$2" --quiet --no-default-features --features "$1"
}

stage_test() {
  need_rust
  cargo test --quiet --workspace --lib --tests
  # A compile_fail test passes on any error, so its reason must show too.
  local output reason
  output=$(cargo test --doc -- --no-capture 2>&1) || fail "$output"
  grep 'test result' <<<"$output"
  while read -r reason; do
    [[ $output == *"$reason"* ]] || fail "no misuse is refused with '$reason'"
  done < <(sed -nE 's/^ +\w+, "([^"]+)":.*/\1/p' src/misuse.rs)
}

stage_release() {
  need_rust
  local tree=$root/build/released/${COHORT_RELEASE:?name a release, such as 0.1}
  # A new warning breaks no program.
  RUSTFLAGS=-Awarnings CARGO_TARGET_DIR=$tree/build/rust \
    cargo test --quiet --manifest-path "$tree/rust/Cargo.toml" --workspace --tests
}

# Shows how a PTX file differs from checks/counts.txt.
compare_counts() {
  diff <(grep '^\w' checks/counts.txt | sort) <(awk '
    /\.entry/ { name = $3; sub(/\(.*/, "", name); seen[name] }
    /bar(rier)?\.sync/ { block[name]++ }
    /bar\.warp\.sync/ { warp[name]++ }
    /(shfl|redux)\.sync/ { shuffles[name]++ }
    END { for (name in seen) print name, block[name] + 0, warp[name] + 0, shuffles[name] + 0 }' "$1" | sort)
}

stage_ptx() {
  command -v ptxas >/dev/null || fail "ptx needs ptxas, from the CUDA toolkit"
  need_rust_source
  local out=$build/kernels arch flag
  mkdir -p "$out"
  for arch in sm_75 sm_90; do
    COHORT_ARCH=$arch checks_to_ptx cases "$out/cases-$arch.ptx"
    ptxas --warning-as-error --gpu-name "$arch" "$out/cases-$arch.ptx" --output-file "$out/cases-$arch.cubin"
    python3 "$root/scripts/check_ptx.py" "$out/cases-$arch.ptx"
  done

  local -x COHORT_ARCH=sm_90
  checks_to_ptx timed,branches "$out/counted.ptx"
  ptxas --warning-as-error --gpu-name sm_90 "$out/counted.ptx" --output-file "$out/counted.cubin"
  compare_counts "$out/counted.ptx" || fail "barriers or shuffles differ from checks/counts.txt"
  checks_to_ptx timed_sorts "$out/sorts.ptx"
  ! grep -E '\.local|\.func|\s(ld|st)\.(v[24]\.)?[bfsu][0-9]' "$out/counted.ptx" "$out/sorts.ptx" ||
    fail "a kernel has local memory, a call or a generic access"

  for flag in -Zmir-enable-passes=-JumpThreading -Cllvm-args=-force-attribute=convergent; do
    sed "s/ $flag//" build-ptx.sh >"$out/without-flag.sh"
    checks_to_ptx timed,branches "$out/without-flag.ptx" "$out/without-flag.sh"
    ! compare_counts "$out/without-flag.ptx" >/dev/null || fail "the counts do not notice that $flag is missing"
    echo "Without $flag, the counts differ, as they should"
  done
}

stage_lint() {
  need_rust_source
  cargo fmt --all --check
  cargo clippy --quiet --workspace --all-targets --all-features
  cargo doc --quiet --workspace --no-deps --lib
  RUSTC_WORKSPACE_WRAPPER=clippy-driver checks_to_ptx timed,branches /dev/null
}

stage_package() {
  need_rust_source
  cargo package --quiet --package cohort --allow-dirty --no-verify --target-dir "$build/packed"
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  mkdir -p "$outside/cohort" "$outside/user/src"
  tar --extract --strip-components 1 --directory "$outside/cohort" --file "$build"/packed/package/cohort-*.crate
  rm -r "$build/packed"
  cp example/src/lib.rs "$outside/user/src"
  cp -r example/tests "$outside/user"
  # A user's profile must not undo the flags.
  printf '%s\n' '[package]' 'name = "example"' 'edition = "2024"' '[dependencies]' 'cohort = { path = "../cohort" }' \
    '[profile.release]' 'lto = true' 'panic = "abort"' 'opt-level = "s"' 'debug = true' >"$outside/user/Cargo.toml"
  (
    cd "$outside/user"
    cargo test --quiet --test recurrence
    ../cohort/build-ptx.sh . kernels.ptx --quiet
    [[ $(grep -c 'bar\.sync' kernels.ptx) == 2 ]] || fail "the example's scan has not exactly two barriers"
    if command -v ptxas >/dev/null; then ptxas --warning-as-error --gpu-name sm_75 kernels.ptx; fi

    printf '%s\n' '#![no_std]' 'use cohort::*;' \
      'pub fn same(a: &[u64], b: &[u64]) { assert!(a == b) }' 'export_kernel!(same(a: &[u64], b: &[u64]));' >src/lib.rs
    [[ $(! ../cohort/build-ptx.sh . kernels.ptx --quiet 2>&1) == *"nothing defines: memcmp"* ]] ||
      fail "PTX that needs memcmp is not refused"
  )
}

# Whether to build PROGRAM, and not to run a copy from another machine.
builds() { command -v cargo >/dev/null || [[ -d $build/toolchain || ! -x $ready/$1 ]]; }

# build_program PACKAGE PROGRAM
build_program() {
  need_rust_source
  cargo build --quiet --release --package "$1" --bin "$2"
  install -D "$build/release/$2" "$ready/$2"
}

can_run() {
  has_gpu || ! echo "There is no GPU, so the programs in $ready are built but not run" >&2
}

stage_gpu() {
  local -x COHORT_ARCH=${COHORT_ARCH:-sm_80}
  if builds check; then
    build_program example example
    build_program checks check
    ./build-ptx.sh example "$ready/example.ptx" --quiet
    checks_to_ptx cases "$ready/cases.ptx"
  fi
  can_run || return 0
  "$ready/example" "$ready/example.ptx"
  "$ready/check" "$ready/cases.ptx"
  "$ready/check" "$ready/cases.ptx" --trap
  local tool
  for tool in memcheck racecheck synccheck; do
    compute-sanitizer --tool "$tool" --error-exitcode 1 "$ready/check" "$ready/cases.ptx"
  done
}

stage_bench() {
  local -x COHORT_ARCH=${COHORT_ARCH:-sm_90}
  if builds bench; then
    has_nvcc || fail "bench needs nvcc"
    build_program checks bench
    checks_to_ptx timed_sorts "$ready/timed.ptx"
    nvcc -std=c++20 -DNDEBUG -Werror=all-warnings "-arch=$COHORT_ARCH" "-I$root/include" \
      -ptx checks/peer.cu -o "$ready/peer.ptx"
  fi
  can_run || return 0
  "$ready/bench" "$ready/timed.ptx" "$ready/peer.ptx"
}

[[ ${1-} == -h || ${1-} == --help ]] && usage && exit
(($# > 0)) || { usage >&2 && exit 2; }
for stage in "$@"; do
  declare -F "stage_$stage" >/dev/null || { usage >&2 && exit 2; }
done
for stage in "$@"; do "stage_$stage"; done
