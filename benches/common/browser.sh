#!/usr/bin/env bash
# Runs the benchmark of the current folder in a browser. It needs npm and Xvfb.
#
#   browser.sh gl|swiftshader|firefox|webkit [TEST]
#
# `gl` is Chromium on the system's OpenGL, and `swiftshader` is Chromium on its own rasteriser.
# A benchmark runs as a test, because the test runner already knows how to drive a browser.
set -euo pipefail

settings=$(mktemp)
trap 'rm "$settings"' EXIT
cp ../../webdriver.json "$settings"

case ${1:-} in
  gl)
    sed -i 's/"--use-angle=swiftshader"/"--use-angle=gl", "--ignore-gpu-blocklist"/' "$settings"
    if [[ ${MESA_SHADER_CACHE_DISABLE:-} == true ]]; then
      # Chromium has a shader cache of its own, in front of Mesa's.
      sed -i 's/"--disable-gpu"/"--disable-gpu-program-cache"/' "$settings"
    else
      sed -i '/"--disable-gpu"/d' "$settings"
    fi
    ;;
  swiftshader) ;;
  firefox | webkit) export MINI3D_BROWSER=$1 ;;
  *)
    echo "Name a browser first: gl, swiftshader, firefox or webkit." >&2
    exit 2
    ;;
esac

npm install --silent --no-package-lock
WASM_BINDGEN_TEST_WEBDRIVER_JSON=$settings xvfb-run --auto-servernum \
  cargo test --release --target wasm32-unknown-unknown -- --nocapture "${@:2}"
