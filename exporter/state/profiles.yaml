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
# its value, and the conditions say all there is to say.
- group: authzed.com
  kind: SpiceDBCluster
  paused:
    - {label: authzed.com/controller-paused}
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

# kedacore/keda: controllers/keda/util/predicate.go, apis/keda/v1alpha1/condition_types.go
- group: keda.sh
  kind: ScaledObject
  paused:
    - {annotation: autoscaling.keda.sh/paused-replicas}
  rules:
    - {condition: Paused, state: paused}
    - {condition: Fallback, state: failing}

# cloudnative-pg/cloudnative-pg: pkg/utils/labels_annotations.go. A fenced instance is unready on purpose.
- group: postgresql.cnpg.io
  kind: Cluster
  paused:
    - {annotation: cnpg.io/reconciliationLoop, equals: disabled}
    - {annotation: cnpg.io/fencedInstances}

# tektoncd/pipeline: pkg/apis/pipeline/v1/pipelinerun_types.go. A pending run is held back by its user.
- group: tekton.dev
  kind: PipelineRun
  paused:
    - {field: spec.status, equals: PipelineRunPending}
