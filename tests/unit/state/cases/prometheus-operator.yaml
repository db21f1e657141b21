source: prometheus-operator/prometheus-operator
generation: Only in conditions. The status updater stamps the object's current generation, apart from the reconcile,
  so a current stamp does not prove that the edit was applied. ServiceMonitor and its like get status only under
  a feature gate that is off by default, and only from a server that selects them.
cases:
  - story: A server selects nothing yet.
    files: [pkg/prometheus/server/operator.go]
    expect: quiet
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {generation: 1}
      spec: {replicas: 2}
      status:
        replicas: 2
        updatedReplicas: 2
        availableReplicas: 2
        unavailableReplicas: 0
        conditions:
          - {type: Available, status: 'True', observedGeneration: 1}
          - {type: Reconciled, status: 'True', reason: NoSelectedResources, observedGeneration: 1}
  - story: A server has a configuration that the user manages.
    files: [pkg/prometheus/server/operator.go]
    expect: quiet
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {generation: 1}
      spec: {replicas: 2}
      status:
        replicas: 2
        updatedReplicas: 2
        availableReplicas: 2
        unavailableReplicas: 0
        conditions:
          - {type: Available, status: 'True', observedGeneration: 1}
          - {type: Reconciled, status: 'True', reason: ConfigurationUnmanaged, observedGeneration: 1}
  - story: The old Pods serve, and the new spec cannot be applied.
    files: [pkg/operator/operator.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {generation: 2}
      spec: {replicas: 2}
      status:
        replicas: 2
        updatedReplicas: 2
        availableReplicas: 2
        unavailableReplicas: 0
        conditions:
          - {type: Available, status: 'True', observedGeneration: 2}
          - {type: Reconciled, status: 'False', reason: ReconciliationFailed, observedGeneration: 2}
  - story: One Pod of two is not ready. The status of the condition is a fourth word.
    files: [pkg/operator/statefulset_reporter.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Alertmanager
      metadata: {generation: 1}
      spec: {replicas: 2}
      status:
        replicas: 2
        updatedReplicas: 2
        availableReplicas: 1
        unavailableReplicas: 1
        conditions:
          - {type: Available, status: Degraded, reason: SomePodsNotReady, observedGeneration: 1}
          - {type: Reconciled, status: 'True', observedGeneration: 1}
  - story: An Alertmanager is at zero.
    files: [pkg/operator/statefulset_reporter.go]
    expect: quiet
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Alertmanager
      metadata: {generation: 2}
      spec: {replicas: 0}
      status:
        replicas: 0
        updatedReplicas: 0
        availableReplicas: 0
        unavailableReplicas: 0
        conditions:
          - {type: Available, status: 'True', observedGeneration: 2}
          - {type: Reconciled, status: 'True', observedGeneration: 2}
  - story: A server was created paused.
    files: [pkg/prometheus/server/operator.go, pkg/operator/statefulset_reporter.go]
    expect: quiet
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {generation: 1}
      spec: {replicas: 1, paused: true}
      status:
        replicas: 0
        updatedReplicas: 0
        availableReplicas: 0
        unavailableReplicas: 0
        paused: true
        conditions:
          - {type: Available, status: 'False', reason: StatefulSetNotFound, observedGeneration: 1}
          - {type: Reconciled, status: 'True', observedGeneration: 1}
  - story: A server rejects a monitor.
    files: [pkg/operator/config_resource.go]
    expect: stuck
    blame: object
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {generation: 1}
      spec: {endpoints: [{port: web}]}
      status:
        bindings: [{group: monitoring.coreos.com, resource: prometheuses, name: a, namespace: m, conditions: [{
                type: Accepted, status: 'False', reason: InvalidConfiguration, observedGeneration: 1}]}]
  - story: An edit of a server is never stamped.
    files: [pkg/operator/statefulset_reporter.go]
    expect: unanswered
    object:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {generation: 2}
      spec: {replicas: 2}
      status:
        replicas: 2
        updatedReplicas: 2
        availableReplicas: 2
        unavailableReplicas: 0
        conditions:
          - {type: Available, status: 'True', observedGeneration: 1}
          - {type: Reconciled, status: 'True', observedGeneration: 1}
