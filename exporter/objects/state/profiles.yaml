- group: redhatcop.redhat.io
  kind: NamespaceConfig
  rules:
    - {condition: ReconcileError, later_than: ReconcileSuccess, state: failing}
    - {condition: ReconcileSuccess, state: converged}
