"""What the page and the report show: the signals' samples, judged as the alerts would judge them. No I/O."""
