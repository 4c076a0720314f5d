"""Training: options, hyperparameters, data preparation, the training loop and calibration."""
