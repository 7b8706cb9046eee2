"""The config file. systemd/config.toml explains each key to the user."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from sketchd.config_hints import explain
from sketchd.model.examples import ExampleFolder
from sketchd.model.folder import BUNDLED_MODEL, examples_in, load_model
from sketchd.model.scoring import Model
from sketchd.page.settings import label_complaint
from sketchd.pen.events import Button
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.source import DeviceChoice
from sketchd.places import Places
from sketchd.protocol import PageSettings
from sketchd.service.errors import ConfigError

Action = Literal["undo", "clear", "flush", "hold"]


class Buttons(Struct, frozen=True, forbid_unknown_fields=True):
    stylus: Action | None = None
    stylus2: Action | None = None
    stylus3: Action | None = None

    def actions(self) -> dict[Button, Action]:
        bound: dict[Any, Action | None] = asdict(self)
        return {button: action for button, action in bound.items() if action}


class Remote(Struct, frozen=True, forbid_unknown_fields=True):
    """Endpoints for other machines, beside the local ones."""

    secret_key: str
    client_keys: str
    publish: str | None = None
    control: str | None = None


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    """`ConfigSource.read` fills in the empty strings."""

    model: str = ""
    taught: str = ""
    publish: str = ""
    control: str = ""
    device: str | list[str] = "auto"
    page: PageSettings = PageSettings()
    pen: PenSettings = PenSettings()
    buttons: Buttons = Buttons()
    remote: Remote | None = None

    @property
    def devices(self) -> DeviceChoice:
        names = [self.device] if isinstance(self.device, str) else self.device
        if names == ["auto"]:
            return "auto"
        return "none" if names in ([], ["none"]) else [Path(name) for name in names]


@dataclass(frozen=True, slots=True)
class ConfigSource:
    """Where a config comes from, so that it can be read again."""

    places: Places
    path: Path | None = None  # the default one, unlike this, need not exist
    overrides: dict[str, Any] = field(default_factory=dict)  # from the command line

    def read(self) -> Config:
        path = self.path or self.places.config
        try:
            config = _parse(path) if self.path or path.exists() else Config()
            default_model = self.places.model if self.places.model.exists() else BUNDLED_MODEL
        except OSError as error:
            raise ConfigError(f"{error.filename}: {error.strerror}") from None
        config = replace(config, **self.overrides)
        if isinstance(config.devices, list) and {"auto", "none"} & set(map(str, config.devices)):
            raise ConfigError('device is "auto", "none" or paths, but not a mixture')
        return replace(
            config,
            model=config.model or str(default_model),
            taught=config.taught or str(self.places.taught),
            publish=config.publish or self.places.default_endpoint("publish"),
            control=config.control or self.places.default_endpoint("control"),
        )


def read_setup(source: ConfigSource) -> tuple[Config, Model]:
    """The config and its model with the daemon's examples, checked against each other."""
    config = source.read()
    model = load_model(Path(config.model))
    if (folder := ExampleFolder(Path(config.taught))) != examples_in(Path(config.model)):
        model = dataclasses.replace(model, taught=model.taught.plus(folder, model.manifest.recipe.units))
    if complaint := label_complaint(config.page, model):
        raise ConfigError(f"labels in [page]: {complaint}")
    return config, model


def _parse(path: Path) -> Config:
    try:
        config = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ConfigError(f"{path}: {explain(str(error), _TABLES)}") from None

    def beside_config(name: str) -> str:
        return name and str(path.absolute().parent / name)

    if remote := config.remote:
        keys = {key: beside_config(getattr(remote, key)) for key in ("secret_key", "client_keys")}
        config = replace(config, remote=replace(remote, **keys))
    return replace(config, model=beside_config(config.model), taught=beside_config(config.taught))


_TABLES: dict[str, type[Struct]] = {
    "": Config,
    "page": PageSettings,
    "pen": PenSettings,
    "pen.by_id[...]": PenOptions,
    "buttons": Buttons,
    "remote": Remote,
}
