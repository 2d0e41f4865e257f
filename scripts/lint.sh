#!/usr/bin/env bash
# Runs the linters, and installs what they need.
set -euo pipefail

cd -- "$(dirname -- "$(readlink -f -- "$0")")/.."
source scripts/common.sh
source scripts/stages.sh

usage() {
  cat <<'END'
usage: scripts/lint.sh [STAGE]...

With no stage named, all run:
  format   clang-format
  layers   what each folder of headers may include and use
  docs     the docs' code blocks, links, tables and pictures
  python   ruff and mypy
  rust     rustfmt, clippy and cargo doc
  shell    shellcheck
  tidy     clang-tidy, on all C++ that the simulator build compiles
END
}

# on_files PATTERN... -- COMMAND...
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do patterns+=("$1") && shift; done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "${@:2}"
}

stage_format() { on_files '*.h' '*.c' '*.hpp' '*.cpp' '*.cu' '*.cuh' -- clang-format-19 --dry-run --Werror; }
stage_layers() { python3 scripts/check_layers.py; }
stage_shell() { on_files run test .ci/run '*.sh' -- shellcheck --external-sources; }

stage_rust() {
  rust/check.sh lint
  rust/device/check.sh lint
}

stage_docs() {
  python3 scripts/check_docs.py
  python3 scripts/check_links.py
  python3 scripts/make_figures.py --check
}

stage_python() {
  build/venv/bin/ruff check
  build/venv/bin/ruff format --check
  build/venv/bin/mypy .
}

stage_tidy() {
  scripts/install.sh build simulator tests benchmarks clang
  quietly cmake --preset tidy
  run-clang-tidy-22 -p build/tidy -quiet '^(?!.*/embedded_headers.cpp)'
  clang-tidy-22 --quiet python/native/*.cpp -- -std=c++20 -Iinclude \
    -isystem "$(build/venv/bin/python -c 'import jaxlib; print(jaxlib.__path__[0])')/include" \
    -isystem "$(build/venv/bin/python -m nanobind --include_dir)" \
    -isystem "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')"
}

case ${1-} in
  -h | --help) usage && exit ;;
  "") set -- format layers docs python rust shell tidy ;;
esac
scripts/install.sh linters python
run_stages "$@"
