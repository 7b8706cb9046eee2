#!/bin/bash
# Boot Debian's kernel and systemd under QEMU, with our wheel installed, and run guest_checks.py there.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/vm/debian.sh

packages=dbus,kmod,libpam-systemd,linux-image-amd64,python3-venv,systemd-sysv,udev
base=$(debian_root --variant=minbase --include=$packages)
work=$(mktemp -d "$cache/vm.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
root=$work/root

echo "Installing the wheel in a disk image"
cp -al "$base" "$root"  # hard links, so below we only add files and never write to an old one
$python -m pip wheel --quiet --wheel-dir "$root/wheels" . pytest
in_guest() { env -i PATH=/usr/sbin:/usr/bin "$(command -v chroot)" "$root" "$@"; }
in_guest python3 -m venv /opt/sketchd
in_guest /opt/sketchd/bin/pip install --quiet --no-index --find-links /wheels sketchd pytest
ln -s /opt/sketchd/bin/sketchd "$root/usr/local/bin/sketchd"
# Access to uinput, as in docs/gestures.md, takes effect at boot. groupadd would write to its old backups.
rm -f "$root"/etc/{group,gshadow}-
in_guest groupadd --system uinput
cp systemd/70-sketchd-uinput.rules "$root/etc/udev/rules.d"
mkdir "$root/checks"
cp tests/vm/*.py "$root/checks"
cp tests/vm/checks.service "$root/etc/systemd/system"
printf '%s\n' guest_checks.py "$@" >"$root/checks/arguments"
mkfs.ext4 -q -d "$root" "$work/disk.img" 2G >/dev/null

echo "Booting"
# QEMU 7.2 gets AVX2's gather instructions wrong, and NumPy uses them.
# Emulated, so that it runs the same everywhere. The first serial port is the console, the second is pytest's.
timeout 1200 qemu-system-x86_64 -accel tcg -cpu max,-avx2 -m 1536 -nic none -display none -monitor none -no-reboot \
    -kernel "$root"/boot/vmlinuz-* -initrd "$root"/boot/initrd.img-* \
    -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off systemd.unit=checks.service" \
    -drive "file=$work/disk.img,format=raw,if=virtio,cache=unsafe" \
    -serial "file:$work/console.log" -serial stdio </dev/null | sed -u 's/\r$//' | tee "$work/checks.log" || true

if ! grep -qx 'checks ended: success' "$work/checks.log"; then
    tail -n 40 "$work/console.log"
    exit 1
fi
