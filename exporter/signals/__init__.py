"""One file a signal, each declaring its own metrics. No I/O; time is passed in."""
