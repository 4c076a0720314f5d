"""From a torch model to what is shared: loading, the ONNX graph, the card and the push."""
