#!/bin/sh
# Prints the first C++ block of a Markdown file.
exec awk '/^```$/ && inside { exit } inside { print } /^```cpp$/ { inside = 1 }' "$1"
