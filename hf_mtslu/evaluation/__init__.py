"""Evaluation of predictions against gold labels."""

from pathlib import Path

# For `evaluate.load`, which takes the path of a script.
SCORES_MODULE = str(Path(__file__).parent / "modules" / "mtslu_scores.py")
TOPICAL_MODULE = str(Path(__file__).parents[1] / "analysis" / "mtslu_topical.py")
