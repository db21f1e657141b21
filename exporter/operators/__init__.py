"""Which workload operates each kind, with its Pods and its Leases."""
