# Only for kinds where the generic rules are wrong or silent. docs/states.md describes the format.
# Each comment names the files, in the operator's own repository, that the profile rests on.

# arangodb/kube-arangodb: pkg/apis/deployment/v1/deployment_status.go, pkg/apis/deployment/annotations.go
- group: database.arangodb.com
  kind: ArangoDeployment
  paused:
    - {annotation: deployment.arangodb.com/maintenance, equals: true}
  rules:
    - {field: status.phase, equals: Failed, state: failing}
    - {condition: UpToDate, equals: false, state: progressing}
    - {field: status.plan, state: progressing}
    - {condition: UpToDate, state: converged}

# redhat-cop/operator-utils: pkg/util/apis/conditions.go. Neither condition is ever set to false, and a retry often
# succeeds within the second in which the attempt before it failed.
- group: redhatcop.redhat.io
  kind: NamespaceConfig
  rules:
    - {condition: ReconcileError, later_than: ReconcileSuccess, state: failing}
    - {condition: ReconcileSuccess, state: converged}

# redhat-developer/app-services-operator: controllers/ConditionUtil.java, and the CRD
- group: rhoas.redhat.com
  kind: KafkaConnection
  observed_generation: status.conditions[].lastTransitionGeneration
  rules:
    - {condition: Finished, state: converged}
    - {condition: Finished, equals: false, state: failing}
    - {condition: Finished, equals: Unknown, state: progressing}

# authzed/spicedb-operator: pkg/metadata/pause.go, pkg/apis/authzed/v1alpha1/conditions.go. The label pauses whatever
# its value, and the conditions say all there is to say. The operator sets no finalizer, so its pause holds no deletion.
- group: authzed.com
  kind: SpiceDBCluster
  paused:
    - {label: authzed.com/controller-paused}
  deletion_held_by: []
  ignore_fields: [status.phase]

# Altinity/clickhouse-operator: the CRD. It keeps the last errors, however a later reconcile ends.
- group: clickhouse.altinity.com
  kind: ClickHouseInstallation
  ignore_fields: [status.error, status.errors]

# cert-manager/cert-manager: pkg/apis/acme/v1/types_order.go. A failed order is kept, and "ready" is not the end.
- group: acme.cert-manager.io
  kind: [Order, Challenge]
  rules:
    - {field: status.state, equals: [valid, invalid, expired, errored], state: finished}
    - {field: status.state, equals: [pending, processing, ready], state: progressing}

# fluxcd/source-controller: docs/spec/v1/helmrepositories.md. An OCI repository is only data.
- group: source.toolkit.fluxcd.io
  kind: HelmRepository
  match:
    - {field: spec.type, equals: oci}
  expects_status: false
  observed_generation: false

# argoproj/gitops-engine: pkg/health/health.go, and Argo CD's ApplicationConditionType. Suspended describes one of the
# application's resources. OutOfSync and Missing are left out: without automatic sync they may last for months.
- group: argoproj.io
  kind: Application
  rules:
    - {condition: [InvalidSpecError, ComparisonError, SyncError, UnknownError], state: failing}
    - {field: status.health.status, equals: Degraded, state: failing}
    - {field: status.health.status, equals: Progressing, state: progressing}
    - {field: status.operationState.phase, equals: Running, state: progressing}
    - {field: status.health.status, equals: [Healthy, Suspended], state: converged}
  otherwise: unknown

# kedacore/keda: controllers/keda/util/predicate.go, apis/keda/v1alpha1/condition_types.go. Both kinds are finalized
# before a pause is looked at: controllers/keda/scaledobject_controller.go and scaledjob_controller.go.
- group: keda.sh
  kind: ScaledObject
  paused:
    - {annotation: autoscaling.keda.sh/paused-replicas}
  deletion_held_by: []
  rules:
    - {condition: Paused, state: paused}
    - {condition: Fallback, state: failing}
- group: keda.sh
  kind: ScaledJob
  deletion_held_by: []

# cloudnative-pg/cloudnative-pg: pkg/utils/labels_annotations.go. A fenced instance is unready on purpose.
# internal/controller/cluster_controller.go handles a deletion before it looks at any pause.
- group: postgresql.cnpg.io
  kind: Cluster
  paused:
    - {annotation: cnpg.io/reconciliationLoop, equals: disabled}
    - {annotation: cnpg.io/fencedInstances}
  deletion_held_by: []

# tektoncd/pipeline: pkg/apis/pipeline/v1/pipelinerun_types.go. A pending run is held back by its user.
- group: tekton.dev
  kind: PipelineRun
  paused:
    - {field: spec.status, equals: PipelineRunPending}

# strimzi/strimzi-kafka-operator: the topic operator's BatchingTopicController.java. It deletes a paused topic too.
- group: kafka.strimzi.io
  kind: KafkaTopic
  deletion_held_by: []

# kubernetes-sigs/cluster-api: util/paused/paused.go, util/annotations/helpers.go. A Cluster's spec.paused switches off
# the reconcilers of all its objects, which show it only in their Paused condition. A MachineDeployment's own
# spec.paused stops only its rollout. The annotation counts whatever its value.
- group: cluster.x-k8s.io
  kind: Cluster
  deletion_held_by:
    - {field: spec.paused, equals: true}
    - {annotation: cluster.x-k8s.io/paused}
- group: "*cluster.x-k8s.io"
  kind: "*"
  deletion_held_by:
    - {annotation: cluster.x-k8s.io/paused}
    - {condition: Paused}

# crossplane/crossplane-runtime: pkg/reconciler/managed/reconciler.go and policies.go. An empty list of management
# policies switches the reconciler off, as the `paused` annotation does.
- group: "*.crossplane.io"
  kind: "*"
  match: &no-management-policies
    - {field: spec.managementPolicies}
    - {field: "spec.managementPolicies[]", present: false}
  deletion_held_by:
    - {field: spec.managementPolicies}
- group: "*.upbound.io"
  kind: "*"
  match: *no-management-policies
  deletion_held_by:
    - {field: spec.managementPolicies}
