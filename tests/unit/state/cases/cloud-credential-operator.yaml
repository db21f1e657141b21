source: openshift/cloud-credential-operator
generation: It is called lastSyncGeneration, is written after a sync that worked, and stays 0 on an ignored request.
  A condition is added only when true, so a healthy request has none.
cases:
  - story: A request is for another cloud.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: quiet
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 1}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AzureProviderSpec}}
      status:
        provisioned: false
        lastSyncGeneration: 0
        conditions:
          - {type: Ignored, status: 'True', reason: InfrastructureMismatch}
  - story: Provisioning fails. Despite its name the kind does not run once.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 1}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: false
        lastSyncGeneration: 0
        conditions:
          - {type: CredentialsProvisionFailure, status: 'True', reason: CredentialsProvisionFailure}
  - story: The target namespace does not exist.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: stuck
    blame: object
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 1}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: false
        lastSyncGeneration: 0
        conditions:
          - {type: MissingTargetNamespace, status: 'True', reason: NamespaceMissing}
  - story: The cluster's own credentials have too few rights.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 1}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: false
        lastSyncGeneration: 0
        conditions:
          - {type: InsufficientCloudCreds, status: 'True', reason: CloudCredsInsufficient}
  - story: A request recovered from a failure.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: quiet
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 2}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: true
        lastSyncGeneration: 2
        conditions:
          - {type: CredentialsProvisionFailure, status: 'False', reason: CredentialsProvisionSuccess}
  - story: An edit is not synced, and no failure is reported.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: unanswered
    limit: true
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 2}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: true
        lastSyncGeneration: 1
  - story: A healthy request.
    files: [pkg/operator/credentialsrequest/credentialsrequest_controller.go]
    expect: quiet
    object:
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      metadata: {generation: 1}
      spec: {secretRef: {name: creds, namespace: a}, providerSpec: {kind: AWSProviderSpec}}
      status:
        provisioned: true
        lastSyncGeneration: 1
