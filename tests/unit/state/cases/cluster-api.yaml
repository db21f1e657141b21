source: kubernetes-sigs/cluster-api
generation: A Machine's status.observedGeneration moves only after a reconcile without error, so it lags under a
  lasting error while the conditions are current. While paused, also through its Cluster, only the Paused condition
  is restamped.
cases:
  - story: A machine is paused through its cluster, and was edited since.
    files: [util/paused/paused.go]
    expect: quiet
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {generation: 2}
      spec: {clusterName: a}
      status:
        observedGeneration: 1
        phase: Provisioning
        conditions:
          - {type: Ready, status: 'False', reason: NotReady, observedGeneration: 1}
          - {type: Paused, status: 'True', reason: Paused, observedGeneration: 2}
  - story: A machine that is not paused never gets its infrastructure.
    files: [core/reconcilers/machine/machine_controller.go, core/reconcilers/machine/machine_controller_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {generation: 1}
      spec: {clusterName: a}
      status:
        observedGeneration: 1
        phase: Provisioning
        conditions:
          - {type: Ready, status: 'False', reason: NotReady, observedGeneration: 1}
          - {type: InfrastructureReady, status: 'False', reason: NotReady, observedGeneration: 1}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 1}
  - story: The user put off the upgrade of some workers.
    files: [core/reconcilers/topology/cluster/status.go]
    expect: quiet
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {generation: 2}
      spec: {topology: {version: v1.34.0, workers: {machineDeployments: [{name: a, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ''}}}]}}}
      status:
        observedGeneration: 2
        phase: Provisioned
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
          - {type: TopologyReconciled, status: 'False', reason: MachineDeploymentsUpgradeDeferred, observedGeneration: 2}
  - story: A cluster's topology cannot be applied.
    files: [core/reconcilers/topology/cluster/status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {generation: 2}
      spec: {topology: {version: v1.34.0, workers: {machineDeployments: [{name: a}]}}}
      status:
        observedGeneration: 2
        phase: Provisioned
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
          - {type: TopologyReconciled, status: 'False', reason: ReconcileFailed, observedGeneration: 2}
  - story: Machines are replaced only when the user deletes them.
    files: [core/reconcilers/machinedeployment/machinedeployment_status.go]
    expect: quiet
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {generation: 2}
      spec: {replicas: 3, rollout: {strategy: {type: OnDelete}}}
      status:
        observedGeneration: 2
        phase: Running
        replicas: 3
        readyReplicas: 3
        availableReplicas: 3
        upToDateReplicas: 0
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
          - {type: RollingOut, status: 'True', reason: RollingOut, observedGeneration: 2}
          - {type: MachinesUpToDate, status: 'False', reason: NotUpToDate, observedGeneration: 2}
  - story: A rolling update does not move.
    files: [core/reconcilers/machinedeployment/machinedeployment_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {generation: 2}
      spec: {replicas: 3, rollout: {strategy: {type: RollingUpdate}}}
      status:
        observedGeneration: 2
        phase: Running
        replicas: 3
        readyReplicas: 3
        availableReplicas: 3
        upToDateReplicas: 0
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
          - {type: RollingOut, status: 'True', reason: RollingOut, observedGeneration: 2}
          - {type: MachinesUpToDate, status: 'False', reason: NotUpToDate, observedGeneration: 2}
  - story: A machine has drained for 6 h of the 24 h that it declares.
    files: [core/reconcilers/machine/machine_controller.go, core/reconcilers/machine/machine_controller_status.go]
    expect: quiet
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {generation: 2, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [machine.cluster.x-k8s.io]}
      spec: {clusterName: a, deletion: {nodeDrainTimeoutSeconds: 86400}}
      status:
        observedGeneration: 2
        phase: Deleting
        deletion: {nodeDrainStartTime: '2026-01-01T06:00:00Z'}
        conditions:
          - {type: Deleting, status: 'True', reason: DrainingNode, observedGeneration: 2}
  - story: A machine has drained for 6 h, though it declares ten minutes.
    files: [core/reconcilers/machine/machine_controller.go, core/reconcilers/machine/machine_controller_status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Machine
      metadata: {generation: 2, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [machine.cluster.x-k8s.io]}
      spec: {clusterName: a, deletion: {nodeDrainTimeoutSeconds: 600}}
      status:
        observedGeneration: 2
        phase: Deleting
        deletion: {nodeDrainStartTime: '2026-01-01T06:00:00Z'}
        conditions:
          - {type: Deleting, status: 'True', reason: DrainingNode, observedGeneration: 2}
  - story: A machine deployment is at zero.
    files: [core/reconcilers/machinedeployment/machinedeployment_status.go]
    expect: quiet
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {generation: 2}
      spec: {replicas: 0}
      status:
        observedGeneration: 2
        phase: Running
        replicas: 0
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
          - {type: MachinesReady, status: 'True', reason: NoReplicas, observedGeneration: 2}
          - {type: MachinesUpToDate, status: 'True', reason: NoReplicas, observedGeneration: 2}
          - {type: RollingOut, status: 'False', reason: NotRollingOut, observedGeneration: 2}
          - {type: ScalingUp, status: 'False', reason: NotScalingUp, observedGeneration: 2}
          - {type: Remediating, status: 'False', reason: NotRemediating, observedGeneration: 2}
          - {type: Deleting, status: 'False', reason: NotDeleting, observedGeneration: 2}
  - story: An edit of a cluster is never seen.
    files: [core/reconcilers/topology/cluster/status.go]
    expect: unanswered
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {generation: 3}
      spec: {topology: {version: v1.34.0, workers: {machineDeployments: [{name: a}]}}}
      status:
        observedGeneration: 2
        phase: Provisioned
        conditions:
          - {type: Available, status: 'True', reason: Available, observedGeneration: 2}
          - {type: Paused, status: 'False', reason: NotPaused, observedGeneration: 2}
