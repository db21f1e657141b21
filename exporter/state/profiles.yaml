# Only for kinds where the generic rules are wrong or silent. docs/states.md describes the format.
# Each comment names the files, in the operator's own repository, that the profile rests on.

# arangodb/kube-arangodb: pkg/apis/deployment/v1/deployment_status.go, pkg/apis/deployment/annotations.go.
# UpToDate stays true through a plan of internal actions, so only the plan shows that those never end.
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
  kind: [NamespaceConfig, GroupConfig, UserConfig]
  rules:
    - {condition: ReconcileError, later_than: ReconcileSuccess, state: failing}
    - {condition: ReconcileSuccess, state: converged}

# redhat-developer/app-services-operator: controllers/ConditionUtil.java, and the CRD
- group: rhoas.redhat.com
  kind: [KafkaConnection, ServiceRegistryConnection, CloudServicesRequest, CloudServiceAccountRequest]
  run_once: false
  observed_generation: status.conditions[].lastTransitionGeneration
  rules:
    - {condition: Finished, state: converged}
    - {condition: Finished, equals: false, state: failing}
    - {condition: Finished, equals: Unknown, state: progressing}

# authzed/spicedb-operator: pkg/metadata/pause.go, pkg/apis/authzed/v1alpha1/conditions.go. When a migration fails the
# operator pauses the cluster itself (pkg/controller/wait_for_migrations.go), so the condition tells and not the label.
# The phase is a migration's target. The operator sets no finalizer, so its pause holds no deletion.
- group: authzed.com
  kind: SpiceDBCluster
  deletion_held_by: []
  rules:
    - {condition: Paused, reason: PausedByController, state: failing}
  ignore_fields: [status.phase]

# Altinity/clickhouse-operator: the CRD. It keeps the last errors, however a later reconcile ends.
- group: clickhouse*.altinity.com
  kind: [ClickHouseInstallation, ClickHouseKeeperInstallation]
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

# argoproj/argo-cd: controller/appcontroller.go, and ApplicationConditionType. Suspended describes one of the
# application's resources, and a sync runs for as long as that one waits. OutOfSync and Missing are left out: without
# automatic sync they may last for months.
- group: argoproj.io
  kind: Application
  rules:
    - {condition: [InvalidSpecError, ComparisonError, SyncError, UnknownError], state: failing}
    - {field: status.health.status, equals: Degraded, state: failing}
    - {field: status.health.status, equals: Progressing, state: progressing}
    - {field: status.health.status, equals: Suspended, state: converged}
    - {field: status.operationState.phase, equals: Running, state: progressing}
    - {field: status.health.status, equals: Healthy, state: converged}
  otherwise: unknown

# argoproj/argo-rollouts: rollout/sync.go. The generation is a string of digits.
- group: argoproj.io
  kind: Rollout
  observed_generation: status.observedGeneration

# kedacore/keda: controllers/keda/util/predicate.go, apis/keda/v1alpha1/condition_types.go. Both kinds are finalized
# before a pause is looked at: controllers/keda/scaledobject_controller.go and scaledjob_controller.go.
# Paused is true as well where only scaling in or out is paused, and the object is still at work.
- group: keda.sh
  kind: ScaledObject
  paused:
    - {annotation: autoscaling.keda.sh/paused-replicas}
  deletion_held_by: []
  ignore_conditions: [Paused]
  rules:
    - {condition: Fallback, state: failing}
    - {condition: HPAActive, equals: false, state: failing}
- group: keda.sh
  kind: ScaledJob
  deletion_held_by: []

# cloudnative-pg/cloudnative-pg: pkg/utils/labels_annotations.go. A fenced instance is unready on purpose.
# internal/controller/cluster_controller.go handles a deletion before it looks at any pause.
- group: postgresql.cnpg.io
  kind: Cluster
  paused:
    - {annotation: cnpg.io/reconciliationLoop, equals: disabled}
    - {annotation: cnpg.io/fencedInstances, other_than: ["[]", "", "null"]}
  deletion_held_by: []

# kubernetes-sigs/gateway-api: apis/v1/gateway_types.go. The API demands that conditions be restamped at each edit.
- group: gateway.networking.k8s.io
  kind: [Gateway, GatewayClass]
  observed_generation: status.conditions[].observedGeneration

# istio/istio: pilot/pkg/status/resourcelock.go, pilot/pkg/model/service.go. The generation is written only along
# with analysis messages. A missing waypoint matters to ambient clients alone.
- group: "*.istio.io"
  kind: "*"
  observed_generation: false
  ignore_conditions: [istio.io/WaypointMissing]

# ray-project/kuberay: ray-operator/controllers/ray/raycluster_controller.go. A status is not written if only its
# generation would change.
- group: ray.io
  kind: RayCluster
  observed_generation: false

# operator-framework/operator-lifecycle-manager: pkg/controller/operators. A failed plan is kept, and its Subscription
# tells of the fault. An old version rests as Replacing for as long as the new one is held up, and that one tells why.
- group: operators.coreos.com
  kind: InstallPlan
  rules:
    - {field: status.phase, equals: Failed, state: finished}
- group: operators.coreos.com
  kind: ClusterServiceVersion
  rules:
    - {field: status.phase, equals: Replacing, state: paused}

# percona/percona-server-mongodb-operator: pkg/apis/psmdb/v1/psmdb_types.go. These conditions are a log of the states
# that the cluster has been in, and none is ever set to false.
- group: psmdb.percona.com
  kind: PerconaServerMongoDB
  ignore_conditions: [initializing, ready, error, stopping, paused]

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

# akuity/kargo: pkg/controller/stages/regular_stages.go. A Stage is not Ready until somebody has promoted to it, nor
# while a promotion waits for its pull request to be merged.
- group: kargo.akuity.io
  kind: Stage
  rules:
    - {condition: Ready, equals: false, reason: [NoFreight, ActivePromotion], state: paused}
