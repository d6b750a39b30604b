"""The quantized models, each behind a small protocol."""
