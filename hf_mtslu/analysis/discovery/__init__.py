"""Intent discovery in unlabelled logs."""
