source: kubernetes-sigs/karpenter, awslabs/operatorpkg
generation: Only in conditions, stamped as each is set, and all of them during deletion. A NodePool's nodeClassObservedGeneration
  is the generation of ANOTHER object. Every edit of a NodePool resets NodeRegistrationHealthy to Unknown until
  a node next registers.
cases:
  - story: A claim has drained for 6 h of its 24 h of grace.
    files: [pkg/controllers/nodeclaim/lifecycle/controller.go, pkg/controllers/node/termination/controller.go]
    expect: quiet
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 2, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [karpenter.sh/termination],
        annotations: {karpenter.sh/nodeclaim-termination-timestamp: '2026-01-02T06:00:00Z'}}
      spec: {terminationGracePeriod: 24h0m0s}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 2}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 2}
          - {type: Initialized, status: 'True', reason: Initialized, observedGeneration: 2}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 2}
          - {type: Drained, status: Unknown, reason: Draining, observedGeneration: 2}
  - story: A claim still drains five hours after its grace ended.
    files: [pkg/controllers/nodeclaim/lifecycle/controller.go, pkg/controllers/node/termination/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 2, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [karpenter.sh/termination],
        annotations: {karpenter.sh/nodeclaim-termination-timestamp: '2026-01-01T07:00:00Z'}}
      spec: {terminationGracePeriod: 1h0m0s}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 2}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 2}
          - {type: Initialized, status: 'True', reason: Initialized, observedGeneration: 2}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 2}
          - {type: Drained, status: Unknown, reason: Draining, observedGeneration: 2}
  - story: A claim that declares no grace drains without end.
    files: [pkg/controllers/node/termination/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 2, deletionTimestamp: '2026-01-01T06:00:00Z', finalizers: [karpenter.sh/termination]}
      spec: {expireAfter: 720h}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 2}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 2}
          - {type: Initialized, status: 'True', reason: Initialized, observedGeneration: 2}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 2}
          - {type: Drained, status: Unknown, reason: Draining, observedGeneration: 2}
  - story: A drifted claim waits for its disruption budget.
    files: [pkg/controllers/nodeclaim/disruption/drift.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 1}
      spec: {expireAfter: 720h}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 1}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 1}
          - {type: Initialized, status: 'True', reason: Initialized, observedGeneration: 1}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
          - {type: Drifted, status: 'True', reason: NodePoolDrifted, observedGeneration: 1}
          - {type: Consolidatable, status: 'True', reason: Consolidatable, observedGeneration: 1}
  - story: A claim's node never loses its startup taint.
    files: [pkg/controllers/nodeclaim/lifecycle/initialization.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 1}
      spec: {startupTaints: [{key: agent, effect: NoSchedule}]}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 1}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 1}
          - {type: Initialized, status: Unknown, reason: StartupTaintsExist, observedGeneration: 1}
          - {type: Ready, status: Unknown, reason: ReconcilingDependents, observedGeneration: 1}
  - story: A launch fails, and every condition is Unknown. (A working controller deletes such a claim within minutes.)
    files: [pkg/controllers/nodeclaim/lifecycle/launch.go, pkg/controllers/nodeclaim/lifecycle/liveness.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 1}
      spec: {expireAfter: 720h}
      status:
        conditions:
          - {type: Launched, status: Unknown, reason: LaunchFailed, observedGeneration: 1}
          - {type: Registered, status: Unknown, reason: NodeNotFound, observedGeneration: 1}
          - {type: Initialized, status: Unknown, reason: AwaitingReconciliation, observedGeneration: 1}
          - {type: Ready, status: Unknown, reason: ReconcilingDependents, observedGeneration: 1}
  - story: A pool has not had to launch a node yet.
    files: [pkg/controllers/nodepool/registrationhealth/controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {generation: 1}
      spec: {template: {spec: {nodeClassRef: {name: a}}}}
      status:
        nodeClassObservedGeneration: 7
        conditions:
          - {type: ValidationSucceeded, status: 'True', reason: ValidationSucceeded, observedGeneration: 1}
          - {type: NodeClassReady, status: 'True', reason: NodeClassReady, observedGeneration: 1}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
          - {type: NodeRegistrationHealthy, status: Unknown, reason: AwaitingReconciliation, observedGeneration: 1}
  - story: A pool names a node class that does not exist.
    files: [pkg/controllers/nodepool/readiness/controller.go]
    expect: stuck
    blame: object
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {generation: 1}
      spec: {template: {spec: {nodeClassRef: {name: a}}}}
      status:
        conditions:
          - {type: ValidationSucceeded, status: 'True', reason: ValidationSucceeded, observedGeneration: 1}
          - {type: NodeClassReady, status: 'False', reason: NodeClassNotFound, observedGeneration: 1}
          - {type: Ready, status: 'False', reason: UnhealthyDependents, observedGeneration: 1}
  - story: A claim is in order.
    files: [pkg/controllers/nodeclaim/lifecycle/initialization.go]
    expect: quiet
    object:
      apiVersion: karpenter.sh/v1
      kind: NodeClaim
      metadata: {generation: 1}
      spec: {expireAfter: 720h}
      status:
        conditions:
          - {type: Launched, status: 'True', reason: Launched, observedGeneration: 1}
          - {type: Registered, status: 'True', reason: Registered, observedGeneration: 1}
          - {type: Initialized, status: 'True', reason: Initialized, observedGeneration: 1}
          - {type: Ready, status: 'True', reason: Ready, observedGeneration: 1}
          - {type: ConsistentStateFound, status: 'True', reason: ConsistentStateFound, observedGeneration: 1}
