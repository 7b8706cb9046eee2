"""From ink to numbers. Everything here works on a batch at once, and ignores the ink's units and origin."""

# Stored models depend on the values that each feature takes. Give a changed feature a new name in the
# recipe instead, so that this number can stay as it is.
FEATURE_VERSION = 1
