"""`sketchd recognize`, as a whole process: on many icons against Zinnia, and on pages.

    python benchmarks/commands.py FOLDER

The icon model is trained into FOLDER, unless it is there already.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from common import SKETCHD, ink, model_in, print_table, run, write_ink


def quickest(*command: object) -> float:
    return min(run(*command)[0] for _ in range(3))


def main(models: Path, scratch: Path) -> None:
    icons = (ink("nicicon/dev") * 7)[:20_000]
    recognize = *SKETCHD, "recognize", "--json", "--model", model_in(models, "nicicon")
    isolated = quickest(*recognize, "--isolated", write_ink(scratch / "icons.ndjson", icons))
    zinnia = min(peers.zinnia(ink("nicicon/train"), icons)[1] for _ in range(3))
    pages = ink("nicicon-pages/dev")
    few, many = (
        quickest(*recognize, write_ink(scratch / "pages.ndjson", each)) for each in (pages[::10], pages)
    )
    rows = [
        ("`recognize --isolated` on 20,000 icons, against Zinnia", f"{isolated / zinnia:.1f} times the time"),
        ("`recognize` on ten times the pages", f"{many / few:.1f} times the time"),
    ]
    print_table("Commands", ("Work", "Result"), rows)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__), Path(folder))
