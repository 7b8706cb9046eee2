import os

import pytest


def need(is_present, what):
    """Skip the test without it, except in CI, which must run them all."""
    if not is_present:
        (pytest.fail if os.environ.get("SKETCHD_REQUIRE_TOOLS") else pytest.skip)(f"this needs {what}")
