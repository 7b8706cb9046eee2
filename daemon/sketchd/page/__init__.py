"""A page: its ink, the `reading` of that ink, the symbols' `geometry` and `links`, and when they settle."""
