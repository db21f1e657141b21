"""What the audit log tells, and what follows from setting it against the watches."""
