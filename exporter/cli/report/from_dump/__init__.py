"""`report --from`: the daemon's signals and rules, fed from a dump in place of a cluster."""
