#!/bin/sh
# Usage: wide_symbols.sh NM LIBRARY...
# Fails if a kernel library offers the linker a function that is not its instruction set's own:
# the linker could then give that wide copy to code that runs on any processor.
set -eu
nm=$1
shift
status=0
for library in "$@"; do
  set=${library##*-}
  set=${set%.a}
  case $set in scalar | neon) continue ;; esac # Compiled for any processor.
  symbols=$("$nm" --defined-only --extern-only "$library" | grep ' [TW] ')
  # A name's length comes before it in a symbol.
  if echo "$symbols" | grep -v -e "6kernel${#set}$set" -e "5xsimd.*$(echo "$set" | sed s/sse42/sse4_2/)"; then
    echo "$library: the functions above may be shared with other instruction sets"
    status=1
  fi
done
exit $status
