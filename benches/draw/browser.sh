#!/usr/bin/env bash
# Runs the benchmark in a browser: `browser.sh gl|swiftshader|firefox|webkit [GROUP]`.
# The groups of rows are listed in src/main.rs.
cd "$(dirname "$0")" && exec ../common/browser.sh "$@"
