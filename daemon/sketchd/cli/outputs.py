"""Write what a command made of its input: whole or not at all, and never over that input."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from sketchd.errors import SketchdError
from sketchd.ink.faults import in_file


def check_output(out: Path, source: Path) -> None:
    if not out.parent.is_dir():
        raise SketchdError(f"{out}: there is no folder {out.parent}")
    if not out.exists():
        return
    if not out.is_file():
        raise SketchdError(f"{out}: it exists, and is not a plain file")
    if source.is_dir():  # any file may be in it, by way of a link
        raise SketchdError(f"{out}: it exists, and nothing is overwritten when the input is a folder")
    if source.exists() and out.samefile(source):
        raise SketchdError(f"{out}: that is the input, which is never overwritten; choose another name")


def write_outputs(documents: Iterable[str], out: Path, source: Path) -> list[Path]:
    """One document goes to `out`, and several to numbered files beside it. All appear, or none."""
    with in_file(out):
        folder = TemporaryDirectory(prefix=".sketchd-", dir=out.parent)
    with folder:
        drafts: list[Path] = []
        for document in documents:
            drafts.append(draft := Path(folder.name, str(len(drafts))))
            with in_file(out):
                draft.touch(source.stat().st_mode & 0o666 | 0o600)  # as private as the ink that it shows
                draft.write_text(document + "\n", encoding="utf-8")
        targets = [out] if len(drafts) == 1 else _numbered(out, len(drafts))
        for target in targets:
            check_output(target, source)
        for draft, target in zip(drafts, targets, strict=True):
            with in_file(target):
                draft.replace(target)
    return targets


def _numbered(out: Path, count: int) -> list[Path]:
    """With leading zeros, so that they are listed in order."""
    return [out.with_stem(f"{out.stem}-{number:0{len(str(count))}}") for number in range(1, count + 1)]
