source: metal3-io/baremetal-operator
generation: A BareMetalHost has none in status; its conditions are set with Cluster API's helper, which stamps the
  generation (left out below). HostFirmwareSettings stamps its conditions, but saves only if a status or the settings
  changed, so the stamps may lag for good.
cases:
  - story: A spare host is off and waits for a consumer, with Ready=False.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 1}
      spec: {online: false, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: OK
        provisioning: {state: available}
        errorMessage: ''
        errorCount: 0
        poweredOn: false
        conditions:
          - {type: Manageable, status: 'True', reason: Manageable}
          - {type: AvailableForProvisioning, status: 'True', reason: Available}
          - {type: Provisioned, status: 'False', reason: NotProvisioned}
          - {type: Ready, status: 'False', reason: NotProvisioned}
          - {type: Progressing, status: 'False', reason: NotProgressing}
          - {type: Healthy, status: Unknown, reason: Unknown}
  - story: Provisioning never ends, with the same Ready reason.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 2}
      spec: {online: true, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: OK
        provisioning: {state: provisioning}
        errorMessage: ''
        errorCount: 0
        conditions:
          - {type: Manageable, status: 'True', reason: Manageable}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'False', reason: NotProvisioned}
          - {type: Ready, status: 'False', reason: NotProvisioned}
          - {type: Progressing, status: 'True', reason: Provisioning}
  - story: A host with no BMC details is unmanaged.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 1}
      spec: {online: false}
      status:
        operationalStatus: discovered
        provisioning: {state: unmanaged}
        errorMessage: ''
        errorCount: 0
        conditions:
          - {type: Manageable, status: 'False', reason: NotManaged}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'False', reason: NotProvisioned}
          - {type: Ready, status: 'False', reason: NotProvisioned}
          - {type: Progressing, status: 'False', reason: NotProgressing}
  - story: The BMC cannot be reached.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 1}
      spec: {online: true, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: error
        provisioning: {state: registering}
        errorType: registration error
        errorMessage: timed out
        errorCount: 9
        conditions:
          - {type: Manageable, status: 'False', reason: RegistrationFailed}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'False', reason: NotProvisioned}
          - {type: Ready, status: 'False', reason: Error}
          - {type: Progressing, status: 'True', reason: Registering}
  - story: A host is detached on purpose.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 2, annotations: {baremetalhost.metal3.io/detached: ''}}
      spec: {online: true, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: detached
        provisioning: {state: provisioned}
        errorMessage: ''
        errorCount: 0
        conditions:
          - {type: Manageable, status: 'True', reason: Manageable}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'True', reason: Provisioned}
          - {type: Ready, status: 'False', reason: Detached}
          - {type: Progressing, status: 'False', reason: Detached}
  - story: A healthy host whose BMC reports no health.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 2}
      spec: {online: true, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: OK
        provisioning: {state: provisioned}
        errorMessage: ''
        errorCount: 0
        conditions:
          - {type: Manageable, status: 'True', reason: Manageable}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'True', reason: Provisioned}
          - {type: Ready, status: 'True', reason: Provisioned}
          - {type: Progressing, status: 'False', reason: NotProgressing}
          - {type: Healthy, status: Unknown, reason: Unknown}
  - story: The hardware reports a critical fault under Ready.
    files: [internal/controller/metal3.io/baremetalhost_controller.go, internal/controller/metal3.io/host_state_machine.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.operationalStatus}
      - {name: State, jsonPath: .status.provisioning.state}
      - {name: Error, jsonPath: .status.errorType}
    object:
      apiVersion: metal3.io/v1alpha1
      kind: BareMetalHost
      metadata: {generation: 2}
      spec: {online: true, bmc: {address: 'ipmi://192.0.2.1', credentialsName: bmc}}
      status:
        operationalStatus: OK
        provisioning: {state: provisioned}
        errorMessage: ''
        errorCount: 0
        conditions:
          - {type: Manageable, status: 'True', reason: Manageable}
          - {type: AvailableForProvisioning, status: 'False', reason: NotAvailable}
          - {type: Provisioned, status: 'True', reason: Provisioned}
          - {type: Ready, status: 'True', reason: Provisioned}
          - {type: Progressing, status: 'False', reason: NotProgressing}
          - {type: Healthy, status: 'False', reason: CriticalError}
  - story: A setting is invalid.
    files: [internal/controller/metal3.io/hostfirmwaresettings_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: metal3.io/v1alpha1
      kind: HostFirmwareSettings
      metadata: {generation: 2}
      spec: {settings: {Turbo: Maybe}}
      status:
        settings: {Turbo: Enabled}
        conditions:
          - {type: ChangeDetected, status: 'True', reason: Success, observedGeneration: 2}
          - {type: Valid, status: 'False', reason: ConfigurationError, observedGeneration: 2}
