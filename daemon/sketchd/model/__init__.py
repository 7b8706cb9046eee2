"""A trained model: its folder, and the scoring of groups of ink."""
