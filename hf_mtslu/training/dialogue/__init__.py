"""Learns the rule tracker's inputs: the tasks, and the state network."""
