"""`sketchd act`: a client that turns gestures into commands, key presses and MQTT messages."""
