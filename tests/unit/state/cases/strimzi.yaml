source: strimzi/strimzi-kafka-operator
generation: status.observedGeneration is written at the end of each reconcile, failed or not, so it lags through
  a long rolling update. A pause freezes it, except on a KafkaTopic. Conditions have none, and the state is the
  type of the one true condition.
cases:
  - story: A proposal waits for approval.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaRebalanceAssemblyOperator.java]
    expect: quiet
    columns:
      - {name: Status, jsonPath: '.status.conditions[*].type'}
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaRebalance
      metadata: {generation: 1}
      spec: {mode: full}
      status:
        observedGeneration: 1
        conditions:
          - {type: ProposalReady, status: 'True'}
  - story: Cruise Control never delivers the proposal.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaRebalanceAssemblyOperator.java]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: '.status.conditions[*].type'}
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaRebalance
      metadata: {generation: 1}
      spec: {mode: full}
      status:
        observedGeneration: 1
        conditions:
          - {type: PendingProposal, status: 'True'}
  - story: A paused cluster was edited, and has no Ready.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/AbstractOperator.java,
      operator-common/src/main/java/io/strimzi/operator/common/model/StatusUtils.java]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
      - {name: Warnings, jsonPath: '.status.conditions[?(@.type==''Warning'')].status'}
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: Kafka
      metadata: {generation: 3, annotations: {strimzi.io/pause-reconciliation: 'true'}}
      spec: {kafka: {}}
      status:
        observedGeneration: 2
        conditions:
          - {type: ReconciliationPaused, status: 'True'}
  - story: A healthy cluster.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/AbstractOperator.java,
      operator-common/src/main/java/io/strimzi/operator/common/model/StatusUtils.java]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
      - {name: Warnings, jsonPath: '.status.conditions[?(@.type==''Warning'')].status'}
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: Kafka
      metadata: {generation: 2}
      spec: {kafka: {}}
      status:
        observedGeneration: 2
        conditions:
          - {type: Ready, status: 'True'}
  - story: An unmanaged topic has no Ready, where its siblings do.
    files: [topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java]
    expect: quiet
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaTopic
      metadata: {generation: 1, annotations: {strimzi.io/managed: 'false'}}
      spec: {partitions: 3}
      status:
        observedGeneration: 1
        conditions:
          - {type: Unmanaged, status: 'True'}
  - story: An edit asks for fewer partitions.
    files: [topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java]
    expect: stuck
    blame: object
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaTopic
      metadata: {generation: 2}
      spec: {partitions: 1}
      status:
        observedGeneration: 2
        conditions:
          - {type: Ready, status: 'False', reason: NotSupported, message: partitions cannot shrink}
  - story: A connector is stopped by its spec.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaConnectAssemblyOperator.java,
      operator-common/src/main/java/io/strimzi/operator/common/model/StatusUtils.java]
    expect: quiet
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaConnector
      metadata: {generation: 2}
      spec: {state: stopped}
      status:
        observedGeneration: 2
        connectorStatus: {connector: {state: STOPPED}, tasks: []}
        conditions:
          - {type: Ready, status: 'True'}
  - story: A connector names a Connect cluster that does not exist.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaConnectAssemblyOperator.java,
      operator-common/src/main/java/io/strimzi/operator/common/model/StatusUtils.java]
    expect: stuck
    blame: object
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaConnector
      metadata: {generation: 1, labels: {strimzi.io/cluster: typo}}
      spec: {tasksMax: 1}
      status:
        observedGeneration: 1
        conditions:
          - {type: NotReady, status: 'True', reason: NoSuchResourceException, message: no such cluster}
  - story: A healthy pool has a count, no ready count and no conditions.
    files: [cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/KafkaReconciler.java]
    expect: quiet
    object:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaNodePool
      metadata: {generation: 1}
      spec: {replicas: 3, roles: [broker]}
      status:
        observedGeneration: 1
        replicas: 3
        nodeIds: [0, 1, 2]
        conditions: []
