"""Data augmentation for conversations."""
