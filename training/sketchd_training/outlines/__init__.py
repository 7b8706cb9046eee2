"""Users' own outlines: from an SVG file to synthetic drawings of it."""
