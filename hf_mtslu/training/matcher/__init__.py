"""Fits the matcher, which classifies intents by kernel ridge regression over the training examples."""
