"""Which workload operates each custom kind, with its Pods and its Leases.

Nothing in Kubernetes links a CRD to its controller. But a controller needs permission to write the kind's status, so
RBAC leads from the kind to a ServiceAccount, and from there to a workload:

1. `permissions` reads what a role's rules allow on custom kinds.
2. `rbac` stores roles and bindings: which ServiceAccount has which permissions.
3. `workloads` stores Deployments, StatefulSets and DaemonSets by the ServiceAccount that they run as.
4. `candidates` joins those two: for each kind, the workloads that could be its operator, and the evidence.
5. `ranking` chooses one of them, the *primary*, or none. Candidates that are just as good are *peers*.
6. `pods` and `leases` track the Pods and leader-election Leases of the primaries and peers.

`directory` runs these steps, lets the config override them, and is what signals ask. `parts` decodes JSON for the rest.
"""
