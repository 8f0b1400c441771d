#!/usr/bin/env bash
# Runs the benchmark in Chromium: `browser.sh gl|swiftshader [WORD,WORD…]`. Needs npm and xvfb.
set -euo pipefail
cd "$(dirname "$0")"
npm install --silent --no-package-lock

settings=$(mktemp)
trap 'rm "$settings"' EXIT
case ${1:-} in
  gl) sed 's/"--use-angle=swiftshader"/"--use-angle=gl", "--ignore-gpu-blocklist"/
           /--disable-gpu"/d' ../../webdriver.json >"$settings" ;;
  swiftshader) cp ../../webdriver.json "$settings" ;;
  *) echo "Usage: $0 gl|swiftshader [WORD,WORD…]" >&2; exit 2 ;;
esac

BENCH_WORDS=${2:-} WASM_BINDGEN_TEST_WEBDRIVER_JSON=$settings \
  xvfb-run --auto-servernum cargo test --release --target wasm32-unknown-unknown -- --nocapture
