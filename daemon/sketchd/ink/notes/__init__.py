"""The files of note apps. A page is a drawing, and only what a pen drew is ink."""
