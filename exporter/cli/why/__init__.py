"""`reconcile-exporter why`: the likeliest cause of one object's trouble, and then the evidence.

1. `sources` read objects, from a cluster or from a dump.
2. `gather` asks a source for what bears on the object, and puts it in a `Case`.
3. `snapshot` and `replay` have the daemon's own index and signals judge those objects, and their latest changes.
4. `causes` and `evidence` read the case, with no I/O, and `answer` prints what they found.
"""
