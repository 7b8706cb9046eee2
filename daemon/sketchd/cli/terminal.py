def show(line: str) -> None:
    """Print a line that quotes a label or a name, whose control characters must not steer the terminal."""
    print("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line), flush=True)
