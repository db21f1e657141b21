source: openshift/assisted-service
generation: There is no observedGeneration.
cases:
  - story: A validated spare host waits in the inventory for a cluster to claim it.
    files: [internal/controller/controllers/agent_controller.go, api/v1beta1/agent_types.go]
    expect: quiet
    limit: true
    columns:
      - {name: Cluster, jsonPath: .spec.clusterDeploymentName.name}
      - {name: Approved, jsonPath: .spec.approved}
      - {name: Role, jsonPath: .status.role}
      - {name: Stage, jsonPath: .status.progress.currentStage}
    object:
      apiVersion: agent-install.openshift.io/v1beta1
      kind: Agent
      metadata:
        generation: 2
        labels: {infraenvs.agent-install.openshift.io: pool}
      spec: {approved: true}
      status:
        role: auto-assign
        progress: {}
        debugInfo: {state: known-unbound, stateInfo: Host is ready to be bound to a cluster}
        conditions:
          - {type: SpecSynced, status: 'True', reason: SyncOK, message: The Spec has been successfully applied}
          - {type: Connected, status: 'True', reason: AgentIsConnected, message: The agent's connection to the installation
              service is unimpaired}
          - {type: RequirementsMet, status: 'True', reason: AgentIsReady, message: The agent is ready to begin the
              installation}
          - {type: Validated, status: 'True', reason: ValidationsPassing, message: The agent's validations are passing}
          - {type: Installed, status: 'False', reason: InstallationNotStarted, message: The installation has not
              yet started}
          - {type: Bound, status: 'False', reason: Unbound, message: The agent is not bound to any cluster deployment}
  - story: A spare host stopped contacting the service.
    files: [internal/controller/controllers/agent_controller.go, api/v1beta1/agent_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Cluster, jsonPath: .spec.clusterDeploymentName.name}
      - {name: Approved, jsonPath: .spec.approved}
      - {name: Role, jsonPath: .status.role}
      - {name: Stage, jsonPath: .status.progress.currentStage}
    object:
      apiVersion: agent-install.openshift.io/v1beta1
      kind: Agent
      metadata:
        generation: 2
        labels: {infraenvs.agent-install.openshift.io: pool}
      spec: {approved: true}
      status:
        role: auto-assign
        progress: {}
        debugInfo: {state: disconnected-unbound, stateInfo: Host has stopped communicating with the installation
            service}
        conditions:
          - {type: SpecSynced, status: 'True', reason: SyncOK, message: The Spec has been successfully applied}
          - {type: Connected, status: 'False', reason: AgentIsDisconnected, message: 'The agent has not contacted
              the installation service in some time, user action should be taken'}
          - {type: RequirementsMet, status: 'False', reason: AgentNotReady, message: The agent is not ready to begin
              the installation}
          - {type: Validated, status: 'True', reason: ValidationsPassing, message: The agent's validations are passing}
          - {type: Installed, status: 'False', reason: InstallationNotStarted, message: The installation has not
              yet started}
          - {type: Bound, status: 'False', reason: Unbound, message: The agent is not bound to any cluster deployment}
  - story: Everything is ready and the owner is holding the installation.
    files: [internal/controller/controllers/clusterdeployments_controller.go, api/hiveextension/v1beta1/agentclusterinstall_types.go]
    expect: quiet
    object:
      apiVersion: extensions.hive.openshift.io/v1beta1
      kind: AgentClusterInstall
      metadata: {generation: 2}
      spec:
        holdInstallation: true
        clusterDeploymentRef: {name: edge}
        provisionRequirements: {controlPlaneAgents: 3}
      status:
        progress: {totalPercentage: 0}
        debugInfo: {state: ready, stateInfo: Cluster ready to be installed}
        conditions:
          - {type: SpecSynced, status: 'True', reason: SyncOK, message: The Spec has been successfully applied,
            lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: Validated, status: 'True', reason: ValidationsPassing, message: The cluster's validations are
              passing, lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: RequirementsMet, status: 'True', reason: ClusterIsReady, message: The cluster is ready to begin
              the installation, lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: Completed, status: 'False', reason: InstallationOnHold, message: The installation is on hold.
              To unhold set holdInstallation to false, lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: Failed, status: 'False', reason: InstallationNotFailed, message: The installation has not failed,
            lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: Stopped, status: 'False', reason: InstallationNotStopped, message: The installation is waiting
              to start or in progress, lastProbeTime: '2025-12-30T09:00:00Z'}
          - {type: LastInstallationPreparationFailed, status: 'False', reason: There is no failing prior preparation
              attempt, lastProbeTime: '2025-12-30T09:00:00Z'}
