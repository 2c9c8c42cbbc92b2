#!/usr/bin/env bash
# Two players at once, with libfx built for ThreadSanitizer.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

need setarch
MAKEFLAGS='' make -s -C "$FX_BUILD" tests/api/threads.tsan
fxc "$FX_SOURCE/tests/api/layers.fx" -o layers.pack
# Some kernels scatter memory more widely than ThreadSanitizer expects.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=()
"${fixed[@]}" "$FX_BUILD/tests/api/threads.tsan" layers.pack
