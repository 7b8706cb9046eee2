"""Stage 1: check the labelled ink, and divide it into folds."""
