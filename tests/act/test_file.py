import pytest
from evdev import ecodes as e

from sketchd.act.errors import ActError
from sketchd.act.file import MqttMessage, read_actions

STAR = '[commands]\nstar = ["true"]\n'


def test_every_kind_of_action_is_read_with_safe_defaults(write):
    file = read_actions(
        write(
            STAR + '[keys]\n"é 1" = "Ctrl + Shift+KEY_Z"\nstar = ["alt+tab", "enter"]\n'
            '[mqtt.lamp]\ntopic = "a/b"\npayload = "ON"'
        )
    )
    assert file.labels == ["star", "é 1", "lamp"]
    assert {label: [chord.codes for chord in chords] for label, chords in file.keys.items()} == {
        "é 1": [(e.KEY_LEFTCTRL, e.KEY_LEFTSHIFT, e.KEY_Z)],
        "star": [(e.KEY_LEFTALT, e.KEY_TAB), (e.KEY_ENTER,)],
    }
    assert file.mqtt == {"lamp": MqttMessage("a/b", "ON", qos=0, retain=False)}
    assert file.settings.pages == ("pen:*",)


def test_a_config_of_the_old_example_script_is_an_actions_file_even_if_windows_saved_it(tmp_path):
    text = 'min_confidence = 0.7\npages = ["view"]\n[commands]\nstar = ["notify-send", "You drew a star"]\n'
    (path := tmp_path / "gestures.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    file = read_actions(path)
    assert (file.settings.min_confidence, file.settings.pages) == (0.7, ("view",))
    assert file.commands == {"star": ["notify-send", "You drew a star"]}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "there is no action"),
        ("[commands\n", "line 1"),
        pytest.param("a = " + "[" * 2000, "maximum recursion depth", id="deep"),
        pytest.param("a = " + "9" * 5000, "has 5000 digits", id="long"),
        ("cooldown = 1\n" + STAR, "did you mean 'cooldown_ms'"),
        ("settle_ms = 1\n" + STAR, "'settle_ms' in [page]"),
        ("cooldown_ms = -1\n" + STAR, "`cooldown_ms`"),
        ('[command]\nstar = ["true"]', "did you mean 'commands'"),
        (STAR + "cooldown_ms = 5", "'cooldown_ms' in [commands]: move this setting above the first table"),
        ('[commands]\nstar = "echo hi"', "'star' in [commands]: no shell reads a command"),
        ("[commands]\nstar = []", "list of strings"),
        ('[commands]\nstar = ["sleep", 1]', "list of strings"),
        ('[commands]\nstar = ["a\\u0000"]', "null character"),
        ('[keys]\nstar = "ctrl+pgup"', "'star' in [keys]: unknown key 'pgup': did you mean 'pageup'?"),
        ('[keys]\nstar = "ctrl++"', "by name"),
        ('[keys]\nstar = "max"', "unknown key"),
        ('[keys]\nstar = "a+a"', "different keys"),
        ('[keys]\nstar = ["ctrl", "z"]', "write 'ctrl+z'"),
        ("[keys]\nstar = 30", "ctrl+z"),
        ('[mqtt]\nstar = {topic = "a", paylod = "b"}', "unknown key 'paylod': did you mean 'payload'?"),
        ('[mqtt]\nstar = {topic = "a"}', "'star' in [mqtt]: Object missing required field `payload`"),
        ('[mqtt]\nstar = {topic = "a/#", payload = ""}', "cannot hold +, #"),
        ('[mqtt]\nhost = "hub"', "'host' in [mqtt]: this key belongs in [broker]"),
        (STAR + '[broker]\npassword = "hunter2"', "did you mean 'password_file'"),
        (STAR + '[broker]\nhost = "mqtt://pi:hunter2@hub"', "only a name or an address"),
        (STAR + '[broker]\npassword_file = "p"', "needs a username"),
        (STAR + '[broker]\ntls = false\nca_file = "ca"', "tls = false"),
    ],
)
def test_a_mistake_is_named(write, text, complaint):
    with pytest.raises(ActError, match=r"actions\.toml: ") as caught:
        read_actions(write(text))
    assert complaint in str(caught.value)
    assert "hunter2" not in str(caught.value)
