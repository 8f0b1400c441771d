#!/usr/bin/env bash
# Runs the benchmark in Chromium: `browser.sh gl|swiftshader [WORD,WORD…]`.
export BENCH_WORDS=${2:-}
cd "$(dirname "$0")" && exec ../common/browser.sh "${1:-}"
