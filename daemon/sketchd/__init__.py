"""sketchd turns a pen into a stream of recognised symbols."""
