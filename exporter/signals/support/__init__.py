"""What every signal is built from."""
