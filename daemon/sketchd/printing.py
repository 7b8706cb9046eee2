"""Labels and names come from files and devices, and may hold any character."""


def printable(text: str) -> str:
    """With control characters spelt out, since they steer a terminal and are not allowed in XML."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
