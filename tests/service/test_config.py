import re
from importlib.resources import files
from pathlib import Path

import pytest

from sketchd.service.config import ConfigSource
from sketchd.service.errors import ConfigError

SHIPPED = (files("sketchd") / "systemd/config.toml").read_text()


@pytest.fixture
def read(places):
    def read(text, **overrides):
        places.config.write_bytes(text if isinstance(text, bytes) else text.encode())
        return ConfigSource(places, overrides=overrides).read()

    return read


def test_the_shipped_config_is_the_defaults(read, places):
    defaults = ConfigSource(places).read()
    assert read(SHIPPED) == defaults


def test_every_example_in_the_shipped_config_is_valid(read, places):
    config = read(re.sub(r"^#(?=\S)", "", SHIPPED, flags=re.MULTILINE))
    assert config.model == str(places.config.parent / "my-model")
    assert config.remote.client_keys == str(places.config.parent / "clients")
    assert config.buttons.actions() == {"stylus": "undo", "stylus2": "clear", "stylus3": "hold"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('devise = "auto"', "unknown key 'devise' at the top level: did you mean 'device'?"),
        ("[page]\nSettleMs = 1", "unknown key 'SettleMs' in [page]: did you mean 'settle_ms'?"),
        ("settle_ms = 1", "did you mean 'settle_ms' in [page]?"),
        ("modle = 1", "did you mean 'model' or 'mode' in [page]?"),
        ("[pen.by_id.a]\nrotate = 90", "in [pen.by_id.ID]: did you mean 'rotation'?"),
        ("[button]", "did you mean 'buttons'?"),
        ("[pen]\nrotation = 45", "`pen.rotation`"),
        ('[buttons]\nstylus = "explode"', "`buttons.stylus`"),
        ("\n\nmodel = ", "config.toml: Invalid value"),
        (b"\xff", "utf-8"),
        pytest.param("a = " + "[" * 2000, "config.toml: maximum recursion depth", id="deep"),
        pytest.param("a = " + "9" * 5000, "has 5000 digits", id="long"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        read(text)


def test_a_config_saved_on_windows_reads_the_same(read):
    assert read("\ufeff[page]\r\nsettle_ms = 5\r\n").page.settle_ms == 5


def test_options_override_the_config(read):
    assert read('device = "/dev/a"').devices == [Path("/dev/a")]
    assert read('device = "/dev/a"', device=["none"]).devices == "none"
    with pytest.raises(ConfigError, match="mixture"):
        read('device = ["auto", "/dev/a"]')
