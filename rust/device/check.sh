#!/usr/bin/env bash
# Tests the crate cohort-device. rust/check.sh installs Rust.
set -euo pipefail

cd -- "$(dirname -- "$(readlink -f -- "$0")")"
root=$(dirname -- "$(dirname -- "$PWD")")
# shellcheck source=scripts/stages.sh
source "$root/scripts/stages.sh"

usage() {
  cat <<'END'
usage: rust/device/check.sh [STAGE]...

With no stage named, test runs.
  test     each algorithm against a serial loop, bad input, misuse, and the declarations against cohort.h
  wide     the other operators, options and forms, whose plans take a minute to compile for the simulator
  package  packs the crate, and runs its example from outside the checkout
  lint     rustfmt, clippy and cargo doc

All but lint need libcohort: the file $COHORT_LIBRARY, or else the one that ./test c builds.
END
}

export PATH=$root/build/rust/toolchain/bin:$PATH
export CARGO_TARGET_DIR=$root/build/rust/device CARGO_INCREMENTAL=0 CARGO_NET_OFFLINE=true
export RUSTFLAGS=-Dwarnings RUSTDOCFLAGS=-Dwarnings
export COHORT_LIBRARY=${COHORT_LIBRARY:-$root/build/c/capi/libcohort.so.0}
export COHORT_CACHE_DIR=${COHORT_CACHE_DIR:-$root/build/c/tests/capi/cache}

fail() {
  echo "rust/device/check.sh: $*" >&2
  exit 1
}

check_misuse() {
  local cases=tests/misuse/cases.rs errors line reason
  cargo build --quiet
  errors=$(! rustc --edition 2024 --crate-type lib --emit metadata --error-format short --allow warnings \
    --out-dir "$CARGO_TARGET_DIR" --extern "cohort_device=$CARGO_TARGET_DIR/debug/libcohort_device.rlib" "$cases" 2>&1)
  while IFS=: read -r line reason; do
    [[ $(grep "^$cases:$line:" <<<"$errors") == *"${reason#*//~ }"* ]] || fail "line $line lacks its error: $errors"
    errors=$(grep -v "^$cases:$line:" <<<"$errors")
  done < <(grep -n '; //~ ' "$cases")
  [[ $errors != *$cases* ]] || fail "other lines are refused: $errors"
}

stage_test() {
  cargo test --quiet --lib --tests
  check_misuse
}

stage_wide() { cargo test --quiet --test calls -- --ignored --no-capture | grep -v ' items, with the seed '; }

stage_package() {
  [[ $(grep '^version' Cargo.toml) == "$(grep '^version' ../Cargo.toml)" ]] || fail "the crates' versions differ"
  cargo package --quiet --allow-dirty --no-verify
  outside=$(mktemp -d)
  trap 'rm -rf "$outside"' EXIT
  mkdir -p "$outside/crate" "$outside/user/src"
  tar --extract --strip-components 1 --directory "$outside/crate" --file "$CARGO_TARGET_DIR"/package/*.crate
  rm -r "$CARGO_TARGET_DIR/package"
  cp "$outside/crate/examples/shops.rs" "$outside/user/src/main.rs"
  printf '%s\n' '[package]' 'name = "shops"' 'edition = "2024"' '[dependencies]' \
    'cohort-device = { path = "../crate" }' >"$outside/user/Cargo.toml"
  CARGO_TARGET_DIR=$outside/target cargo build --quiet --manifest-path "$outside/user/Cargo.toml"
  local program=$outside/target/debug/shops folder=${COHORT_LIBRARY%/*}
  "$program"
  COHORT_LIBRARY='' LD_LIBRARY_PATH=$folder:${LD_LIBRARY_PATH-} "$program"
  [[ $(! COHORT_LIBRARY=$outside/missing.so "$program" 2>&1) == *"missing.so"*"Install a libcohort"* ]] ||
    fail "a missing libcohort is not named"
}

stage_lint() {
  cargo fmt --check
  cargo clippy --quiet --all-targets
  cargo doc --quiet --no-deps
}

case ${1-} in
  -h | --help) usage ;;
  "") run_stages test ;;
  *) run_stages "$@" ;;
esac
