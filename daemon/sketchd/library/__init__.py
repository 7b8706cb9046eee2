"""The recogniser for use in an app's own process. `import sketchd` gives its public names.

It checks what callers pass, and hands it to the same objects that the daemon uses.
"""
