#!/bin/bash
# The bundled model must read ink the same with Debian's arm64 Python and the aarch64 wheels, under qemu-user.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/vm/debian.sh

root=$(debian_root --variant=extract --architectures=arm64 --include=python3,libstdc++6)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Not evdev, which has no wheel and which `recognize` does not load.
$python -c '
import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
    grep -v ^evdev >"$work/requirements.txt"
$python -m pip install --quiet --target "$work/packages" --only-binary=:all: --root-user-action=ignore \
    --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 --platform manylinux2014_aarch64 \
    --requirement "$work/requirements.txt"

# ONNX Runtime crashes on reading the host's x86 /proc/cpuinfo. QEMU prefers the root folder's, if it has one.
mkdir -p "$root/proc"
for core in $(seq 0 $(($(nproc --all) - 1))); do
    printf 'processor\t: %d\nFeatures\t: fp asimd crc32 cpuid\nCPU implementer\t: 0x41\n' "$core"
    printf 'CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd03\nCPU revision\t: 4\n\n'
done >"$root/proc/cpuinfo"

native() { $python "$@"; }
# The core of a Raspberry Pi 3 and Zero 2, which has the fewest instructions of any 64-bit Pi.
emulated() {
    PYTHONPATH=daemon:$work/packages qemu-aarch64-static -cpu cortex-a53 -L "$root" "$root/usr/bin/python3" -s "$@"
}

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
