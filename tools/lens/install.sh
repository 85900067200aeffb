#!/bin/sh
# Installs the packages that check and test the page, or those of the folder that is given, unless
# they are there already.
set -eu
cd "${1:-$(dirname "$0")}"
cmp -s package-lock.json node_modules/.installed && exit
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
cp package-lock.json node_modules/.installed
