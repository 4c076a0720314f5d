"""Text vectors and kernel ridge regression, in NumPy. Importing this package does not import torch."""
