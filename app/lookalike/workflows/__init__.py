"""One module per use case. Only these open transactions."""
