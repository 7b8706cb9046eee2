import os
from types import SimpleNamespace

import pytest

from pen.fake_kernel import FakeKernel


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    kernel = FakeKernel(tmp_path)
    monkeypatch.setattr("sketchd.pen.survey.SYSFS", kernel.sysfs)
    monkeypatch.setattr("sketchd.pen.survey.NODES", kernel.dev)
    monkeypatch.setattr("sketchd.pen.watcher._monitor_udev", lambda: kernel.udev_fd)
    monkeypatch.setattr("evdev.InputDevice", kernel.open)
    fcntl = SimpleNamespace(ioctl=lambda _fd, *request: kernel.ioctls.append(request))
    monkeypatch.setattr("sketchd.pen.device.fcntl", fcntl)
    yield kernel
    os.close(kernel.udev_fd)
    os.close(kernel.notify_fd)
