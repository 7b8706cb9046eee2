"""Offline work: synthetic ink, fitting and evaluation."""
