source: tinkerbell/rufio
generation: There is no observedGeneration.
cases:
  - story: A power job completed; the controller never clears its Running condition.
    files: [controller/job.go, api/v1alpha1/job.go]
    expect: quiet
    object:
      apiVersion: bmc.tinkerbell.org/v1alpha1
      kind: Job
      metadata: {generation: 1}
      spec:
        machineRef: {name: m1, namespace: tink}
        tasks:
          - {powerAction: 'off'}
          - {powerAction: 'on'}
      status:
        startTime: '2025-12-30T08:59:00Z'
        completionTime: '2025-12-30T09:00:00Z'
        conditions:
          - {type: Running, status: 'True'}
          - {type: Completed, status: 'True'}
  - story: A spare server is powered off and its BMC answers.
    files: [controller/machine.go, api/v1alpha1/machine.go]
    expect: quiet
    object:
      apiVersion: bmc.tinkerbell.org/v1alpha1
      kind: Machine
      metadata: {generation: 1}
      spec:
        connection:
          host: bmc1.example.com
          port: 623
          insecureTLS: true
          authSecretRef: {name: bmc, namespace: tink}
      status:
        powerState: 'off'
        conditions:
          - {type: Contactable, status: 'True'}
  - story: The BMC cannot be reached.
    files: [controller/machine.go, api/v1alpha1/machine.go]
    expect: stuck
    limit: true
    object:
      apiVersion: bmc.tinkerbell.org/v1alpha1
      kind: Machine
      metadata: {generation: 1}
      spec:
        connection:
          host: bmc1.example.com
          port: 623
          insecureTLS: true
          authSecretRef: {name: bmc, namespace: tink}
      status:
        powerState: unknown
        conditions:
          - {type: Contactable, status: 'False', message: 'failed to open connection to BMC: no route to host'}
