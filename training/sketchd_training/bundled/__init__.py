"""The commands that rebuild the models which sketchd ships."""
