"""Stage 4: fit the steps that score a group, and the network that accepts it."""
