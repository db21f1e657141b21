source: open-telemetry/opentelemetry-operator
generation: A collector gets it in status and in Ready after each pass, failed or not; an unmanaged one is never
  written. Ready means only that the children were applied. An Instrumentation has none.
cases:
  - story: A sidecar collector has no workload, whatever its replicas.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 1}
      spec: {mode: sidecar, replicas: 1}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {}
  - story: No Pod is ready under Ready=True, which only a fraction in a string shows.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 1}
      spec: {mode: deployment, replicas: 2, managementState: managed}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {replicas: 2, statusReplicas: 0/2}
  - story: A daemon set matches no node.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 1}
      spec: {mode: daemonset, replicas: 1}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {statusReplicas: 0/0}
  - story: An unmanaged collector was edited.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 2}
      spec: {mode: deployment, replicas: 2, managementState: unmanaged}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {replicas: 2, statusReplicas: 2/2}
  - story: A managed collector was edited, and nothing follows.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: unanswered
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 2}
      spec: {mode: deployment, replicas: 2, managementState: managed}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {replicas: 2, statusReplicas: 2/2}
  - story: A child cannot be applied.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 2}
      spec: {mode: deployment, replicas: 2, managementState: managed}
      status:
        observedGeneration: 2
        conditions:
          - {type: Ready, status: 'False', reason: ReconcileError, observedGeneration: 2, message: could not update
              the Deployment}
        scale: {replicas: 2, statusReplicas: 2/2}
  - story: A healthy collector.
    files: [internal/status/collector/handle.go, internal/status/collector/collector.go, internal/controllers/opentelemetrycollector_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: .status.scale.statusReplicas}
      - {name: Management, jsonPath: .spec.managementState}
    object:
      apiVersion: opentelemetry.io/v1beta1
      kind: OpenTelemetryCollector
      metadata: {generation: 1}
      spec: {mode: deployment, replicas: 2, managementState: managed}
      status:
        observedGeneration: 1
        conditions:
          - {type: Ready, status: 'True', reason: Reconciled, observedGeneration: 1}
        scale: {replicas: 2, statusReplicas: 2/2}
