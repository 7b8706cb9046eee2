"""What `sketchd run` turns into. Its argument is no public interface: see launch.py."""

import json
import logging
import sys
from pathlib import Path

from sketchd.errors import SketchdError
from sketchd.places import own_places
from sketchd.printing import log_to_stderr
from sketchd.service.config import ConfigSource
from sketchd.service.daemon import serve
from sketchd.service.launch import RunOptions
from sketchd.service.process import prepare_process
from sketchd.service.replay import Replay


def main(options: RunOptions) -> None:
    prepare_process()
    log_to_stderr("sketchd: ")
    logging.getLogger("sketchd").setLevel(logging.INFO)
    source = ConfigSource(own_places(), Path(options.config) if options.config else None, options.overrides)
    try:
        serve(
            source,
            Replay(Path(options.replay), options.raw_bytes, paced=options.paced) if options.replay else None,
        )
    except SketchdError as error:
        sys.exit(f"sketchd: {error}")


if __name__ == "__main__":
    main(RunOptions(**json.loads(sys.argv[1])))
