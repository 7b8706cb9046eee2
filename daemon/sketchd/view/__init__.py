"""`sketchd view`: a browser page for drawing and teaching, served by an ordinary client of the daemon."""
