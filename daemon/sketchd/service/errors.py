from sketchd.errors import SketchdError


class ConfigError(SketchdError):
    """The config file, or an option that stands in for part of it, is wrong."""


class ServiceError(SketchdError):
    """The daemon cannot be started, installed or changed."""
