"""Pretraining and fine-tuning of the schema-conditioned state tracker."""
