"""Automatic labelling: active learning, label error detection, pseudo-labels and synthetic examples."""
