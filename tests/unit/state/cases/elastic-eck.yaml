source: elastic/cloud-on-k8s
generation: status.observedGeneration is set as each reconcile starts and saved whatever the outcome. It lags for
  good under eck.k8s.elastic.co/managed=false, which leaves no trace in status. Conditions have neither a generation
  nor a reason.
cases:
  - story: An unmanaged cluster was edited.
    files: [pkg/controller/common/unmanaged.go]
    expect: quiet
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 3, annotations: {eck.k8s.elastic.co/managed: 'false'}}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 2
        health: green
        phase: Ready
        availableNodes: 3
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: A managed cluster was edited, and nothing follows.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: unanswered
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 3, annotations: {eck.k8s.elastic.co/managed: 'true'}}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 2
        health: green
        phase: Ready
        availableNodes: 3
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: One node cannot hold replica shards, so health is yellow for good.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: quiet
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 1}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 1}]}
      status:
        observedGeneration: 1
        health: yellow
        phase: Ready
        availableNodes: 1
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: Primary shards are lost, under the phase Ready.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 1}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 1
        health: red
        phase: Ready
        availableNodes: 3
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: A healthy cluster whose resources the operator cannot work out.
    files: [pkg/controller/elasticsearch/driver/stateful/desired_nodes.go]
    expect: quiet
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 1}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 1
        health: green
        phase: Ready
        availableNodes: 3
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
          - {type: ResourcesAwareManagement, status: 'False', message: no CPU request or limit}
  - story: Shards leave a node before a scale-down, which takes hours on a large cluster.
    files: [pkg/controller/elasticsearch/driver/stateful/downscale.go]
    expect: quiet
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    limit: true
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 2}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 2
        health: green
        phase: MigratingData
        availableNodes: 4
        conditions:
          - {type: ReconciliationComplete, status: 'False'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: The shards of the leaving node have nowhere to go.
    files: [pkg/controller/elasticsearch/driver/stateful/downscale.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 2}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 2
        health: green
        phase: Stalled
        availableNodes: 4
        conditions:
          - {type: ReconciliationComplete, status: 'False'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: An upgrade never ends.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 2}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 2
        health: yellow
        phase: ApplyingChanges
        availableNodes: 2
        conditions:
          - {type: ReconciliationComplete, status: 'False'}
          - {type: RunningDesiredVersion, status: 'False'}
          - {type: ElasticsearchIsReachable, status: 'True'}
  - story: The spec fails validation.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: stuck
    blame: object
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 2}
      spec: {version: 1.0.0}
      status:
        observedGeneration: 2
        health: unknown
        phase: Invalid
  - story: A healthy cluster.
    files: [pkg/controller/elasticsearch/elasticsearch_controller.go, pkg/controller/elasticsearch/reconcile/state.go]
    expect: quiet
    columns:
      - {name: health, jsonPath: .status.health}
      - {name: phase, jsonPath: .status.phase}
    object:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {generation: 1}
      spec: {version: 9.0.0, nodeSets: [{name: a, count: 3}]}
      status:
        observedGeneration: 1
        health: green
        phase: Ready
        availableNodes: 3
        conditions:
          - {type: ReconciliationComplete, status: 'True'}
          - {type: RunningDesiredVersion, status: 'True'}
          - {type: ElasticsearchIsReachable, status: 'True'}
