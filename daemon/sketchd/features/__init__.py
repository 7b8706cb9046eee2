"""From ink to numbers: primitives, observations, images and layout."""
