"""Fit what compares ink with taught examples: two networks and a decision."""
