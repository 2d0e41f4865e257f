# Runs the functions named stage_<name>, each to its first failure, and sums up.
# shellcheck shell=bash

readonly skipped_status=77

# Ends the current stage, and gives the reason.
skip() {
  echo "Skipped: $1"
  exit "$skipped_status"
}

run_stages() {
  local name started status passed=0 failed=0 skipped=0 summary=()
  for name in "$@"; do
    if ! declare -F "stage_$name" >/dev/null; then
      echo "${0##*/}: no stage is called ${name@Q}; try --help" >&2
      return 2
    fi
  done
  for name in "$@"; do
    printf '\n== %s\n' "$name"
    started=$SECONDS
    # In a condition, or before ||, a subshell would ignore set -e.
    set +e
    (
      set -e
      "stage_$name"
    )
    status=$?
    set -e
    case $status in
      0) status=passed passed=$((passed + 1)) ;;
      "$skipped_status") status=skipped skipped=$((skipped + 1)) ;;
      *) status=FAILED failed=$((failed + 1)) ;;
    esac
    summary+=("$(printf '%-12s %-8s %4d s' "$name" "$status" $((SECONDS - started)))")
  done
  printf '%s\n' "" "${summary[@]}" "Stages: $passed passed, $failed failed, $skipped skipped"
  ((failed == 0))
}
