"""Scripts for `evaluate.load`. It copies a script elsewhere, so they import this package by its full name."""
