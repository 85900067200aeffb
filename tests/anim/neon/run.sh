#!/bin/sh
# Builds the pose kernels for AArch64 and checks their bits under qemu.
set -eu
cd "$(dirname "$0")/../../.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
aarch64-linux-gnu-gcc -std=c11 -O2 -ffp-contract=off -fno-math-errno -Wall -Wextra -Wconversion \
    -Wshadow -Werror -static -Iinclude -Isrc src/base/*.c src/anim/*.c tests/anim/random_rig.c \
    tests/anim/neon/main.c -lm -pthread -o "$out/neon"
qemu-aarch64 "$out/neon"
