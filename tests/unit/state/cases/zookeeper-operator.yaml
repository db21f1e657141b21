source: pravega/zookeeper-operator
generation: These states have none.
cases:
  - story: The ensemble is well.
    files: [api/v1beta1/status.go]
    expect: quiet
    object:
      apiVersion: zookeeper.pravega.io/v1beta1
      kind: ZookeeperCluster
      metadata: {generation: 1}
      spec: {replicas: 3}
      status:
        conditions:
          - {status: 'True', type: PodsReady}
          - {status: 'False', type: Upgrading}
          - {status: 'False', type: Error}
        currentVersion: 0.2.14
        members: {ready: [solr-zk-0, solr-zk-1, solr-zk-2]}
        metaRootCreated: true
        readyReplicas: 3
        replicas: 3
  - story: An upgrade has passed its deadline.
    files: [api/v1beta1/status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: zookeeper.pravega.io/v1beta1
      kind: ZookeeperCluster
      metadata: {generation: 2}
      spec: {replicas: 3}
      status:
        conditions:
          - {status: 'False', type: PodsReady}
          - {message: '1', reason: Updating Zookeeper, status: 'True', type: Upgrading}
          - {message: progress deadline exceeded, reason: UpgradeFailed, status: 'True', type: Error}
        currentVersion: 0.2.14
        members: {ready: [kafka-zk-0, kafka-zk-1, kafka-zk-2]}
        metaRootCreated: true
        readyReplicas: 2
        replicas: 3
        targetVersion: 0.2.15
