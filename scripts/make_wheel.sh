#!/usr/bin/env bash
# Builds a wheel to give to others, in build/dist. One that Python 3.12 or later builds serves all of those versions.
set -euo pipefail

if (($# > 1)) || [[ ${1-} == -* ]]; then
  echo "usage: scripts/make_wheel.sh [PYTHON]" >&2
  exit 2
fi
python=$("${1:-python3}" -c 'import sys; print(sys.executable)')

cd -- "$(dirname -- "$(readlink -f -- "$0")")/.."
scripts/install.sh build simulator c python

unrepaired=$(mktemp -d)
trap 'rm -rf "$unrepaired"' EXIT
build/venv/bin/pip --python "$python" wheel . --no-deps --wheel-dir "$unrepaired" '-Cbuild-dir=build/wheel-{wheel_tag}'
# With no patcher, a library that would have to be copied into the wheel is an error.
build/venv/bin/auditwheel repair --patcher none --wheel-dir build/dist "$unrepaired"/*.whl
