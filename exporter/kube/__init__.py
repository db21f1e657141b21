"""I/O with the API server: credentials, list and watch, discovery. Knows nothing of operators."""
