source: open-cluster-management-io/ocm
generation: These states have none.
cases:
  - story: No cluster is in the set.
    files: [pkg/registration/hub/managedclusterset/controller.go]
    expect: quiet
    object:
      apiVersion: cluster.open-cluster-management.io/v1beta2
      kind: ManagedClusterSet
      metadata: {generation: 1}
      status:
        conditions:
          - {reason: NoClusterMatched, status: 'True', type: ClusterSetEmpty}
  - story: No cluster has the label that it selects.
    files: [pkg/placement/controllers/scheduling/scheduling_controller.go]
    expect: quiet
    object:
      apiVersion: cluster.open-cluster-management.io/v1beta1
      kind: Placement
      metadata: {generation: 1}
      status:
        conditions:
          - message: Placement configurations check pass
            reason: Succeedconfigured
            status: 'False'
            type: PlacementMisconfigured
          - message: No ManagedCluster matches any of the cluster predicate
            reason: NoManagedClusterMatched
            status: 'False'
            type: PlacementSatisfied
        decisionGroups: [{clusterCount: 0, decisionGroupIndex: 0, decisions: [debug-tools-opt-in-decision-1]}]
        numberOfSelectedClusters: 0
  - story: No cluster set is bound to its namespace.
    files: [pkg/placement/controllers/scheduling/scheduling_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cluster.open-cluster-management.io/v1beta1
      kind: Placement
      metadata: {generation: 1}
      status:
        conditions:
          - message: Placement configurations check pass
            reason: Succeedconfigured
            status: 'False'
            type: PlacementMisconfigured
          - message: No valid ManagedClusterSetBindings found in placement namespace
            reason: NoManagedClusterSetBindings
            status: 'False'
            type: PlacementSatisfied
        decisionGroups: [{clusterCount: 0, decisionGroupIndex: 0, decisions: [prod-apps-decision-1]}]
        numberOfSelectedClusters: 0
