#!/usr/bin/env bash
# Compiles a crate of kernels to PTX, with the flags that its barriers depend on.
set -euo pipefail

fail() {
  printf '%s\n' "$@" >&2
  exit 2
}

(($# >= 2)) || fail "usage: build-ptx.sh CRATE_FOLDER OUTPUT.ptx [OPTION OF CARGO]..." \
  "  COHORT_ARCH       the oldest GPU to run on (default sm_75)" \
  "  COHORT_LINKED     symbols that you link to the PTX yourself, separated by spaces" \
  "  RUST_SRC_PATH     the library folder of rust-src, if it is not in rustc's sysroot" \
  "  CARGO_TARGET_DIR  where to build (default CRATE_FOLDER/target)"
crate=$1 output=$2
shift 2
[[ -f $crate/Cargo.toml ]] || fail "build-ptx.sh: $crate has no Cargo.toml"

arch=${COHORT_ARCH:-sm_75}
if ! [[ $arch =~ ^sm_([0-9]+)[af]?$ ]] || ((BASH_REMATCH[1] < 75)); then
  fail "build-ptx.sh: COHORT_ARCH is $arch, not sm_75 or later"
fi
target=nvptx64-nvidia-cuda
work=$(realpath -m -- "${CARGO_TARGET_DIR:-$crate/target}")/ptx
sysroot=$work/sysroot-$(rustc -vV | cksum | cut -d ' ' -f 1)

# The target needs unstable features, which this unlocks on a stable compiler.
export RUSTC_BOOTSTRAP=1
common=(
  --sysroot "$sysroot" -Copt-level=3 -Zunstable-options
  # A panic becomes a trap.
  -Cpanic=immediate-abort
  # There is no linker, so the kernels' crate compiles all that it calls.
  -Zcross-crate-inline-threshold=always
  # Each of rustc and LLVM would otherwise copy a barrier into both sides of a branch.
  -Zmir-enable-passes=-JumpThreading -Cllvm-args=-force-attribute=convergent
)
kernels=(
  "-Ctarget-cpu=$arch" -Ccodegen-units=1 -Cdebuginfo=0 --cfg cohort_build_ptx '-Zcrate-attr=feature(abi_ptx)'
  # Items stay in registers only if the loops over them are unrolled whole.
  -Cllvm-args=-unroll-threshold-aggressive=4000
  -Cllvm-args=-unroll-allow-partial=false -Cllvm-args=-unroll-runtime=false
)

# The core library that rustup ships has another panic strategy.
build_core() {
  local source=${RUST_SRC_PATH:-$(rustc --print sysroot)/lib/rustlib/src/rust/library}
  [[ -f $source/core/src/lib.rs ]] ||
    fail "build-ptx.sh: no rust-src in $source; run 'rustup component add rust-src', or set RUST_SRC_PATH"
  local compile=(rustc --edition 2024 --target "$target" "${common[@]}" --crate-type rlib --cap-lints allow
    -Zforce-unstable-if-unmarked --out-dir "$sysroot/lib/rustlib/$target/lib")
  echo "Building core for $target, once" >&2
  mkdir -p "$sysroot/lib/rustlib/$target/lib"
  "${compile[@]}" --crate-name core "$source/core/src/lib.rs"
  "${compile[@]}" --crate-name compiler_builtins - <<<'#![feature(compiler_builtins)] #![compiler_builtins] #![no_std]'
  touch "$sysroot/complete"
}

# Rust cannot declare shared memory, so the crate asks for an array by a name that starts with its size.
declare_shared_memory() {
  sed '/^\.address_size/q' "$1"
  { grep -oE 'cohort_shared_[0-9_]+' "$1" || true; } | sort -u |
    sed -E 's/^cohort_shared_([0-9]+)_.*/.shared .align 16 .b8 &[\1];/'
  sed '1,/^\.address_size/d' "$1"
}

# What the PTX uses, but neither it, the driver nor the caller defines. Dynamic shared memory is declared the same way.
undefined_symbols() {
  local provided
  read -ra provided <<<"vprintf malloc free __assertfail ${COHORT_LINKED-}"
  sed -nE '/^\.extern\s+\.(func|global|const)/ { s/^[^(]*\.func\s+(\([^)]*\))?//; s/\s*([[(;].*)?$//; s/.*\s//; p }' "$1" |
    { grep -vxFf <(printf '%s\n' "${provided[@]}") || true; }
}

[[ -e $sysroot/complete ]] || build_core

# A new file name makes cargo compile the crate again, so the output is never stale. What else that leaves is removed.
emitted=$(mktemp "$work/XXXXXX.s")
trap 'rm -f "$emitted"' EXIT
read -ra flags <<<"${RUSTFLAGS-}"
flags+=("${common[@]}" "${kernels[@]}")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
# With link-time optimisation, a library's code would be left half optimised.
export CARGO_ENCODED_RUSTFLAGS CARGO_PROFILE_RELEASE_LTO=false CARGO_INCREMENTAL=0
options=(--manifest-path "$crate/Cargo.toml" --release --target "$target" --target-dir "$work/$arch")
cargo rustc "${options[@]}" --lib --crate-type rlib "$@" -- --emit "asm=$emitted"
cargo clean --quiet "${options[@]}" --package "$(cargo pkgid --manifest-path "$crate/Cargo.toml")"

grep -q '\.entry' "$emitted" || fail "build-ptx.sh: $crate exports no kernel; see cohort::export_kernel!"
missing=$(undefined_symbols "$emitted" | paste -sd ' ')
[[ -z $missing ]] || fail "build-ptx.sh: the PTX would not load, since nothing defines: $missing" \
  "  No linker runs. Avoid the code that needs them, as == on slices needs memcmp, or name them in COHORT_LINKED."
declare_shared_memory "$emitted" >"$output"
