source: openshift/machine-config-operator
generation: These states have it in status.observedGeneration.
cases:
  - story: The pool is paused with an update outstanding.
    files: [pkg/controller/node/status.go]
    expect: quiet
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfigPool
      metadata: {generation: 7}
      spec: {paused: true}
      status:
        conditions:
          - {status: 'False', type: RenderDegraded}
          - {status: 'False', type: Updated}
          - message: Pool is paused; will not update to MachineConfig rendered-worker-late-ac484f06c733f4ad0cee69382532fbb9
            status: 'False'
            type: Updating
          - {status: 'False', type: NodeDegraded}
          - {status: 'False', type: Degraded}
        degradedMachineCount: 0
        machineCount: 6
        observedGeneration: 7
        readyMachineCount: 0
        unavailableMachineCount: 0
        updatedMachineCount: 0
  - story: The pool has no machines.
    files: [pkg/controller/node/status.go]
    expect: quiet
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfigPool
      metadata: {generation: 7}
      spec: {paused: false}
      status:
        conditions:
          - {status: 'False', type: RenderDegraded}
          - {status: 'True', type: Updated}
          - {status: 'False', type: Updating}
          - {status: 'False', type: NodeDegraded}
          - {status: 'False', type: Degraded}
        degradedMachineCount: 0
        machineCount: 0
        observedGeneration: 7
        readyMachineCount: 0
        unavailableMachineCount: 0
        updatedMachineCount: 0
  - story: A node's files have drifted, and the update cannot pass it.
    files: [pkg/controller/node/status.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: machineconfiguration.openshift.io/v1
      kind: MachineConfigPool
      metadata: {generation: 7}
      spec: {paused: false}
      status:
        conditions:
          - {status: 'False', type: RenderDegraded}
          - {status: 'False', type: Updated}
          - message: All nodes are updating to MachineConfig rendered-infra-696879ee3d3bbd1ceb3daa43b5e910a1
            status: 'True'
            type: Updating
          - message: 'Node infra-2 is reporting: "unexpected on-disk state validating against rendered-infra-8caa77bfc6270042a9abeb6cca0a6e94:
              content mismatch for file /etc/chrony.conf"'
            reason: 1 nodes are reporting degraded status on sync
            status: 'True'
            type: NodeDegraded
          - message: 'Node infra-2 is reporting: "unexpected on-disk state validating against rendered-infra-8caa77bfc6270042a9abeb6cca0a6e94:
              content mismatch for file /etc/chrony.conf"'
            status: 'True'
            type: Degraded
        degradedMachineCount: 1
        machineCount: 3
        observedGeneration: 7
        readyMachineCount: 1
        unavailableMachineCount: 1
        updatedMachineCount: 1
