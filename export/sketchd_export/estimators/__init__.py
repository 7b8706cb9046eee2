"""The estimators that a model may hold."""
