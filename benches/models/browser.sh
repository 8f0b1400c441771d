#!/usr/bin/env bash
# Runs the benchmark in Chromium, on the system's GL: `browser.sh [WORD,WORD…]`. Needs npm and xvfb.
# A word that ends in .glb is a file of your own, by its path from this folder.
set -euo pipefail
cd "$(dirname "$0")"
npm install --silent --no-package-lock

# A first frame must compile its shaders, so both caches are off.
settings=$(mktemp)
trap 'rm "$settings"' EXIT
sed 's/"--use-angle=swiftshader"/"--use-angle=gl", "--ignore-gpu-blocklist"/
     s/"--disable-gpu"/"--disable-gpu-program-cache"/' ../../webdriver.json >"$settings"

MESA_SHADER_CACHE_DISABLE=true BENCH_WORDS=${1:-} WASM_BINDGEN_TEST_WEBDRIVER_JSON=$settings \
  xvfb-run --auto-servernum cargo test --release --target wasm32-unknown-unknown -- --nocapture
