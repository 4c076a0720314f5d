"""What a checkpoint carries. Flat, and importing only siblings, so that it runs without this package."""
