#!/bin/sh
# Holds the source folders to order.txt. Usage: check.sh BUILD_FOLDER, with the core built there.
set -eu
objects=$(cd "$1" && pwd)/src/CMakeFiles/stance.dir
cd "$(dirname "$0")/../.."
most_sources=22

# Lines of "WHAT FILE NAME" for layers.awk.
facts() {
    find src tools -name node_modules -prune -o \( -name '*.[ch]' -o -name '*.cpp' \) -print |
        sort >"$files"
    sed 's/^/file /' "$files"
    xargs grep -H '^#include "' <"$files" | sed 's/^\(.*\):#include "\(.*\)".*/includes \1 \2/'
    sed -n "s|^src/\(.*\.c\)$|$objects/\1.o|p" "$files" | while read -r object; do
        if [ -e "$object" ]; then echo "$object"; fi
    done | xargs nm -A -g -P | sed -n "
        s|^$objects/\(.*\)\.o: \([^ ]*\) U.*|calls src/\1 \2|p
        s|^$objects/\(.*\)\.o: \([^ ]*\) [BDRT].*|defines src/\1 \2|p"
}

files=$(mktemp)
trap 'rm -f "$files"' EXIT
facts | awk -v most_sources=$most_sources -f tests/layers/layers.awk tests/layers/order.txt -
