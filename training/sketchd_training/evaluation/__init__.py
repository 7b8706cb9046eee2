"""Measure a model against labelled ink. docs/evaluation.md defines each figure."""
