"""Simulated task-oriented dialogues with exact labels, for pretraining the state tracker."""
