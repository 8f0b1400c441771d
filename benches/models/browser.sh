#!/usr/bin/env bash
# Runs the benchmark in Chromium, on the system's OpenGL: `browser.sh [WORD,WORD…]`.
# A word that ends in .glb is a file of your own, given by its path from this folder.
export BENCH_WORDS=${1:-}
# A first frame must compile its shaders.
export MESA_SHADER_CACHE_DISABLE=true
cd "$(dirname "$0")" && exec ../common/browser.sh gl
