"""Put a report on disk. It holds private ink, and must never cost anyone theirs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from sketchd_export.staging import draft_of
from sketchd_training.evaluation.errors import EvaluationError

_OWNER_ONLY = 0o600


def check_report_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a bad destination before any long work."""
    with _explained(path):
        if path.exists():
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise EvaluationError("it is one of the input files")
            # `--report *.ndjson` would otherwise destroy the first of them, which is then no input.
            if not path.is_file() or path.suffix.lower() != ".html":
                raise EvaluationError("it exists, and only an .html file is replaced")
        TemporaryFile(dir=path.parent).close()


def save_report(html: str, path: Path) -> None:
    """By renaming a new file, so that an earlier report passes on neither its permissions nor its readers."""
    with _explained(path), draft_of(path) as draft:
        draft.touch(_OWNER_ONLY)
        draft.write_text(html, encoding="utf-8", errors="replace")  # a file's name need not be Unicode


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EvaluationError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise EvaluationError(f"cannot write the report to {path}: {cause}") from None
