"""Moonshine on onnxruntime, with a search that can favour and score phrases."""
