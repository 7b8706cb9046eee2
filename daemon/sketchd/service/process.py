"""Settings of the daemon's whole process, most of them to keep it small."""

import ctypes
import mmap
import sys
from contextlib import suppress
from pathlib import Path

SWITCH_INTERVAL_S = 0.0005  # how long busy Python keeps the pens' thread waiting; the default is 5 ms

_LIBC = ctypes.CDLL(None)  # only glibc has mallopt and malloc_trim
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from <malloc.h>
_PR_SET_THP_DISABLE = 41  # from <linux/prctl.h>
_LARGE_BLOCK_BYTES = 512 << 10  # more than a stroke needs at once, so that strokes cost no page faults


def prepare_process() -> None:
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    _keep_ink_out_of_core_dumps()
    _give_large_blocks_back()
    _refuse_huge_pages()


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def give_back_freed_memory() -> None:
    """Left alone, glibc keeps the holes in its heap, where neither Python nor a large reply can use them."""
    if malloc_trim := getattr(_LIBC, "malloc_trim", None):
        malloc_trim(0)


def _keep_ink_out_of_core_dumps() -> None:
    """A limit on their size would not do: the kernel ignores it when it pipes them to a program."""
    with suppress(OSError):  # as where the kernel, or this process, makes none
        Path("/proc/self/coredump_filter").write_text("0")


def _give_large_blocks_back() -> None:
    """Left alone, glibc raises its thresholds after one snapshot, and later ones leave holes in the heap."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE_BLOCK_BYTES)
        mallopt(_M_ARENA_MAX, 1)  # so that what one thread has freed is of use to the others


def _refuse_huge_pages() -> None:
    """Debian's kernel hands out memory 2 MB at a time if it can, which the budget's estimates leave out."""
    _LIBC.prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))
