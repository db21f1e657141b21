source: kubevirt/kubevirt
generation: On a VirtualMachine, observedGeneration is the generation whose template the running instance has, and
  desiredGeneration is the answer to an edit. Neither is written while there is no instance, so both lag for good
  on a stopped machine.
cases:
  - story: An edit of the template waits for the next boot.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 3}
      spec: {runStrategy: Always}
      status:
        printableStatus: Running
        created: true
        ready: true
        observedGeneration: 1
        desiredGeneration: 3
        conditions:
          - {type: Ready, status: 'True'}
          - {type: RestartRequired, status: 'True'}
  - story: An edit of a running machine is not seen.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: unanswered
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 3}
      spec: {runStrategy: Always}
      status:
        printableStatus: Running
        created: true
        ready: true
        observedGeneration: 1
        desiredGeneration: 2
        conditions:
          - {type: Ready, status: 'True'}
  - story: A halted machine was edited, and both generations lag.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 4}
      spec: {runStrategy: Halted}
      status:
        printableStatus: Stopped
        observedGeneration: 1
        desiredGeneration: 2
        conditions:
          - {type: Ready, status: 'False', reason: VMINotExists}
  - story: A machine that is started by hand is off, and was edited.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 2}
      spec: {runStrategy: Manual}
      status:
        printableStatus: Stopped
        observedGeneration: 1
        desiredGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: VMINotExists}
  - story: A machine that should run keeps crashing.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 1}
      spec: {runStrategy: Always}
      status:
        printableStatus: CrashLoopBackOff
        observedGeneration: 1
        desiredGeneration: 1
        startFailure: {consecutiveFailCount: 9}
        conditions:
          - {type: Ready, status: 'False', reason: VMINotExists}
  - story: A healthy machine whose disks allow no live migration.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 1}
      spec: {runStrategy: Always}
      status:
        printableStatus: Running
        created: true
        ready: true
        observedGeneration: 1
        desiredGeneration: 1
        conditions:
          - {type: Ready, status: 'True'}
          - {type: LiveMigratable, status: 'False', reason: DisksNotLiveMigratable}
  - story: A user paused the guest, which the spec does not show.
    files: [pkg/virt-handler/vm.go, pkg/virt-controller/watch/vmi/lifecycle.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 1}
      spec: {runStrategy: Always}
      status:
        printableStatus: Paused
        created: true
        observedGeneration: 1
        desiredGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: ReadinessGatesNotReady}
          - {type: Paused, status: 'True', reason: PausedByUser}
  - story: A disk error paused the guest.
    files: [pkg/virt-handler/vm.go, pkg/virt-controller/watch/vmi/lifecycle.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 1}
      spec: {runStrategy: Always}
      status:
        printableStatus: Paused
        created: true
        observedGeneration: 1
        desiredGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: ReadinessGatesNotReady}
          - {type: Paused, status: 'True', reason: PausedIOError}
  - story: No node fits the machine.
    files: [pkg/virt-controller/watch/vm/vm.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.printableStatus}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type==''Ready'')].status'}
    object:
      apiVersion: kubevirt.io/v1
      kind: VirtualMachine
      metadata: {generation: 1}
      spec: {runStrategy: Always}
      status:
        printableStatus: ErrorUnschedulable
        created: true
        observedGeneration: 1
        desiredGeneration: 1
        conditions:
          - {type: Ready, status: 'False', reason: GuestNotRunning}
          - {type: PodScheduled, status: 'False', reason: Unschedulable}
