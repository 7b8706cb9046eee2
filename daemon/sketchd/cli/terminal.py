from sketchd.printing import printable


def show(line: str) -> None:
    """Print a line that quotes a label or a name, whose control characters must not steer the terminal."""
    print(printable(line), flush=True)
