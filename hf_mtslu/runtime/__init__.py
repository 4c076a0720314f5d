"""ONNX export, and the predictor that runs without torch."""
