"""From fitted scikit-learn estimators to a model folder."""
