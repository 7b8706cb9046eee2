import time


def now_s() -> float:
    """Unlike `time.monotonic`, it goes on counting while the machine is suspended."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
