#!/usr/bin/env bash
# Runs the benchmark in a browser: `browser.sh gl|swiftshader|firefox|webkit [GROUP]`.
# The first two are Chromium. It needs npm and xvfb. The groups are in src/web/mod.rs.
set -euo pipefail
cd "$(dirname "$0")"
npm install --silent --no-package-lock

settings=$(mktemp)
trap 'rm "$settings"' EXIT
cp ../../webdriver.json "$settings"
case ${1:-} in
  gl) sed -i 's/"--use-angle=swiftshader"/"--use-angle=gl", "--ignore-gpu-blocklist"/
              /--disable-gpu"/d' "$settings" ;;
  swiftshader) ;;
  firefox | webkit) export MINI3D_BROWSER=$1 ;;
  *) echo "Usage: $0 gl|swiftshader|firefox|webkit [GROUP]" >&2; exit 2 ;;
esac

WASM_BINDGEN_TEST_WEBDRIVER_JSON=$settings xvfb-run --auto-servernum \
  cargo test --release --target wasm32-unknown-unknown -- --nocapture "${@:2}"
