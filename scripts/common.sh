# What the shell scripts share.
# shellcheck shell=bash

has_gpu() {
  [[ $(nvidia-smi --list-gpus 2>/dev/null) == GPU* ]]
}

has_nvcc() {
  command -v nvcc >/dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" </dev/null 2>&1) && return
  printf '%s\n' "$output" >&2
  return 1
}
