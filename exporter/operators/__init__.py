"""Which workload operates each custom kind, with its Pods and its Leases.

Nothing in Kubernetes links a CRD to its controller. But a controller needs permission to write the kind's status, and
its writes leave its name in the objects:

1. `permissions` reads what a role's rules allow on custom kinds, and `rbac` stores which ServiceAccount has which.
2. `workloads` stores Deployments, StatefulSets and DaemonSets by their account. `templates` and `rollouts` read what
   they run, and since when.
3. `candidates` joins those two: for each kind, the workloads that could be its operator, and the evidence.
4. `writers` counts the field managers that write each kind's status.
5. From these `clues`, `choice` names one workload, the *primary*, or none. `signatures` ties managers to workloads, and
   `ranking` orders workloads by their rights and `names`. Those that are just as good as the primary are *peers*.
6. `succession` keeps a primary that is deleted or loses its rights, until another takes over.
7. `pods` and `leases` track the Pods and leader-election Leases of the primaries and peers.

`inference` runs steps 3 to 6. `directory` feeds the stores, lets the config override the result, and is what signals
ask. `parts` decodes JSON for the rest.
"""
