#!/bin/bash
# The bundled model must read ink the same with Debian's arm64 Python and the aarch64 wheels, under qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/vm/debian.sh

root=$(debian_root --variant=extract --architectures=arm64 --include=python3,libstdc++6)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Not evdev, which has no wheel and which `recognize` does not load.
$python -m pip install --quiet --target "$work/packages" --only-binary=:all: --root-user-action=ignore \
    --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 \
    msgspec numpy onnxruntime rich typer

native() { $python "$@"; }
# The core of a Raspberry Pi 3 and Zero 2, which has the fewest instructions of any 64-bit Pi.
emulated() { PYTHONPATH=daemon:$work/packages qemu-aarch64-static -cpu cortex-a53 -L "$root" "$root/usr/bin/python3" -s "$@"; }

native tests/vm/shape_lines.py >"$work/shapes.ndjson"
files=("$work/shapes.ndjson")
if [ -n "${SKETCHD_DATA:-}" ]; then
    zcat "$SKETCHD_DATA"/shapes/dev.ndjson.gz | awk 'NR % 10 == 0' >"$work/real.ndjson"
    files+=("$work/real.ndjson")
fi
for python_on in native emulated; do
    $python_on -m sketchd recognize --json "${files[@]}" | native -c '
import json, sys
for line in sys.stdin:
    print([(symbol["label"], symbol["strokes"]) for symbol in json.loads(line)["symbols"]])' >"$work/$python_on"
done

grep -q rectangle "$work/native"
diff "$work/native" "$work/emulated"
echo "$(emulated -c 'import platform; print(platform.machine())') reads $(wc -l <"$work/native") drawings the same"
