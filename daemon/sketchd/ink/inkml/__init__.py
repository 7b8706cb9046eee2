"""W3C InkML."""
