#!/usr/bin/env bash
# Times thumbnails of 512 × 512 beside F3D: `xvfb-run viewer/beside_f3d.sh MODEL…`.
# Both programs must be on the PATH. F3D takes one file a run, so it gets a process for each core.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
TIMEFORMAT='%R s'

with_mini3d() { mini3d-view --screenshot "$1" -- "${@:2}"; }

with_f3d() {
  local folder=$1 number=0
  shift
  for model; do printf '%s\0' "$model" "--output=$folder/$((++number)).png"; done |
    xargs -0 -n 2 -P "$(nproc)" sh -c 'f3d --dry-run --fxaa --resolution=512,512 "$@" || true' sh
}

for program in mini3d f3d; do
  mkdir "$out/$program"
  printf '%s: ' "$program"
  time "with_$program" "$out/$program" "$@" >/dev/null 2>&1 || true
  echo "  $(find "$out/$program" -name '*.png' | wc -l) pictures of $# models"
done
