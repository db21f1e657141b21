source: redpanda-data/redpanda-operator
generation: On each condition; status.observedGeneration is deprecated.
cases:
  - story: A healthy community-edition cluster has no enterprise license.
    files: [operator/statuses.yaml, operator/internal/controller/redpanda/redpanda_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: License, jsonPath: '.status.conditions[?(@.type=="LicenseValid")].message'}
    object:
      apiVersion: cluster.redpanda.com/v1alpha2
      kind: Redpanda
      metadata: {generation: 1}
      spec:
        clusterSpec:
          statefulset: {replicas: 3}
      status:
        license:
          violation: false
          inUseFeatures: []
        nodePools:
          - {name: redpanda, replicas: 3, desiredReplicas: 3, upToDateReplicas: 3, runningReplicas: 3, readyReplicas: 3}
        conditions:
          - {type: Ready, status: 'True', reason: Ready, message: Cluster ready to service requests, observedGeneration: 1}
          - {type: Healthy, status: 'True', reason: Healthy, message: Cluster is healthy, observedGeneration: 1}
          - {type: LicenseValid, status: 'False', reason: NotPresent, message: No cluster license is present, observedGeneration: 1}
          - {type: ResourcesSynced, status: 'True', reason: Synced, message: Cluster resources successfully synced,
            observedGeneration: 1}
          - {type: ConfigurationApplied, status: 'True', reason: Applied, message: Cluster configuration successfully
              applied, observedGeneration: 1}
          - {type: Quiesced, status: 'True', reason: Quiesced, message: Cluster reconciliation finished, observedGeneration: 1}
          - {type: Stable, status: 'True', reason: Stable, message: Cluster Stable, observedGeneration: 1}
  - story: A cluster is declared with zero brokers until node pools are added to it.
    files: [operator/statuses.yaml, operator/internal/controller/redpanda/redpanda_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: License, jsonPath: '.status.conditions[?(@.type=="LicenseValid")].message'}
    object:
      apiVersion: cluster.redpanda.com/v1alpha2
      kind: Redpanda
      metadata: {generation: 1}
      spec:
        clusterSpec:
          statefulset: {replicas: 0}
      status:
        nodePools:
          - {name: redpanda}
        conditions:
          - {type: Ready, status: 'False', reason: NotReady, message: Cluster has no desired brokers, observedGeneration: 1}
          - {type: Healthy, status: 'False', reason: NotHealthy, message: Cluster has no desired brokers, observedGeneration: 1}
          - {type: LicenseValid, status: 'False', reason: NotPresent, message: Cluster has no desired brokers, observedGeneration: 1}
          - {type: ResourcesSynced, status: 'True', reason: Synced, message: Cluster resources successfully synced,
            observedGeneration: 1}
          - {type: ConfigurationApplied, status: 'False', reason: NotApplied, message: Cluster has no desired brokers,
            observedGeneration: 1}
          - {type: Quiesced, status: 'True', reason: Quiesced, message: Cluster reconciliation finished, observedGeneration: 1}
          - {type: Stable, status: 'False', reason: Unstable, message: Cluster Unstable, observedGeneration: 1}
  - story: One broker is down, so the cluster is unhealthy although it is Ready and Stable.
    files: [operator/statuses.yaml, operator/internal/controller/redpanda/redpanda_controller.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: License, jsonPath: '.status.conditions[?(@.type=="LicenseValid")].message'}
    object:
      apiVersion: cluster.redpanda.com/v1alpha2
      kind: Redpanda
      metadata: {generation: 1}
      spec:
        clusterSpec:
          statefulset: {replicas: 3}
      status:
        license:
          violation: false
          inUseFeatures: []
        nodePools:
          - {name: redpanda, replicas: 3, desiredReplicas: 3, upToDateReplicas: 3, runningReplicas: 3, readyReplicas: 2}
        conditions:
          - {type: Ready, status: 'True', reason: Ready, message: Cluster ready to service requests, observedGeneration: 1}
          - {type: Healthy, status: 'False', reason: NotHealthy, message: Cluster is not healthy, observedGeneration: 1}
          - {type: LicenseValid, status: 'False', reason: NotPresent, message: No cluster license is present, observedGeneration: 1}
          - {type: ResourcesSynced, status: 'True', reason: Synced, message: Cluster resources successfully synced,
            observedGeneration: 1}
          - {type: ConfigurationApplied, status: 'True', reason: Applied, message: Cluster configuration successfully
              applied, observedGeneration: 1}
          - {type: Quiesced, status: 'True', reason: Quiesced, message: Cluster reconciliation finished, observedGeneration: 1}
          - {type: Stable, status: 'True', reason: Stable, message: Cluster Stable, observedGeneration: 1}
