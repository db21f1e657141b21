"""Well-known operators in their own words, whether or not they need a profile."""

import pytest

from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from tests.unit.state import test_cases
from tests.unit.state.shorthand import at, conditions, verdict


def health(word, **status):
    return {"health": {"status": word}, "sync": {"status": "Synced"}, **status}


def finished(holds, generation):
    return {"conditions": [{"type": "Finished", "status": holds, "lastTransitionGeneration": generation}]}


def deleted(annotations=None, **rest):
    return {"terminating": True, "annotations": annotations, **rest}


CNPG_HEALTHY = "Cluster in healthy state"
# For each kind: the state, the status, and what else the object says.
CASES = {
    "ArangoDeployment.database.arangodb.com": [
        ("converged", conditions("Ready=True UpToDate=True", phase="Running", plan=[])),
        ("converged", conditions("Ready=False UpToDate=True", phase="Running")),
        ("progressing", conditions("Ready=True UpToDate=False", phase="Running")),
        ("progressing", conditions("Ready=True UpToDate=True", phase="Running", plan=[{"type": "RotateMember"}])),
        ("failing", conditions("UpToDate=True", phase="Failed")),
        ("paused", "UpToDate=False", {"annotations": {"deployment.arangodb.com/maintenance": "true"}}),
        ("progressing", "UpToDate=False", {"annotations": {"deployment.arangodb.com/maintenance": "false"}}),
    ],
    "NamespaceConfig.redhatcop.redhat.io": [
        ("converged", "ReconcileError=True@1 ReconcileSuccess=True@2"),
        ("converged", "ReconcileSuccess=True@2 ReconcileError=True@2"),
        ("failing", "ReconcileError=True@3 ReconcileSuccess=True@2"),
        ("failing", "ReconcileError=True@3"),
    ],
    "KafkaConnection.rhoas.redhat.com": [
        ("converged", finished("True", 2), {"generation": 2}),
        ("progressing", finished("True", 1), {"generation": 2}),
        ("progressing", finished("Unknown", 1)),
        ("failing", finished("False", 1)),
    ],
    "SpiceDBCluster.authzed.com": [
        ("converged", {"observedGeneration": 1, "phase": "write-both-read-old"}),
        ("converged", conditions("ConfigurationWarning=True/WarningsPresent", observedGeneration=1)),
        ("progressing", {"observedGeneration": 1}, {"generation": 2}),
        ("progressing", "Validating=True/ConfigChanged"),
        ("progressing", "Migrating=True/MigratingDatastoreToHead"),
        ("progressing", "RollingDeployment=True/WaitingForDeploymentAvailability"),
        ("failing", "ValidatingFailed=True/InvalidConfig"),
        ("failing", "PreconditionsFailed=True/MissingSecret"),
        ("failing", "RollingDeployment=True RolloutError=True"),
        ("paused", "Paused=True/PausedByLabel", {"labels": {"authzed.com/controller-paused": "mine"}}),
        (
            "failing",
            "Migrating=False/MigrationFailed Paused=True/PausedByController",
            {"labels": {"authzed.com/controller-paused": "5f1c-77"}},
        ),
    ],
    "ClickHouseInstallation.clickhouse.altinity.com": [
        ("converged", {"status": "Completed", "replicas": 2, "errors": ["long ago"], "error": "long ago"}),
        ("progressing", {"status": "InProgress", "hosts": 4, "hostsCompleted": 2}),
        ("failing", {"status": "Aborted"}),
        *[("paused", {"status": "InProgress"}, {"spec": {"suspend": word}}) for word in ("yes", "On", "1", "Enabled")],
        *[("converged", {"status": "Completed"}, {"spec": {"suspend": word}}) for word in ("", "no", "0", "Disable")],
    ],
    "Certificate.cert-manager.io": [
        ("converged", "Ready=True/Ready"),
        ("progressing", "Ready=True/Ready@1 Issuing=True/Renewing@2"),
        ("failing", "Ready=True/Ready@1 Issuing=False/Failed@2"),
        ("failing", "Ready=False/Expired"),
    ],
    "CertificateRequest.cert-manager.io": [
        ("converged", "Approved=True Ready=True/Issued"),
        ("progressing", "Approved=True Ready=False/Pending"),
        ("finished", "Approved=True Ready=False/Failed"),
        ("finished", "Denied=True Ready=False/Denied"),
    ],
    "Order.acme.cert-manager.io": [("finished", {"state": "errored"}), ("progressing", {"state": "ready"})],
    "Kustomization.kustomize.toolkit.fluxcd.io": [
        ("converged", "Ready=True/ReconciliationSucceeded Healthy=True/Succeeded"),
        ("progressing", "Reconciling=True/Progressing Ready=Unknown/Progressing"),
        ("progressing", "Ready=False/DependencyNotReady"),
        ("failing", "Reconciling=True/ProgressingWithRetry Ready=False/BuildFailed"),
        ("unknown", {"observedGeneration": -1}),
        ("paused", {"observedGeneration": -1}, {"spec": {"suspend": True}}),
    ],
    "HelmRelease.helm.toolkit.fluxcd.io": [
        ("converged", "Ready=True/UpgradeSucceeded Released=True"),
        ("unknown", "Ready=True/UpgradeSucceeded Released=True TestSuccess=False/TestFailed"),
        ("failing", "Stalled=True/RetriesExceeded Ready=False/RollbackSucceeded Remediated=True"),
    ],
    "Application.argoproj.io": [
        ("converged", health("Healthy", operationState={"phase": "Failed", "finishedAt": at(1)})),
        ("converged", health("Healthy", sync={"status": "OutOfSync"})),
        ("converged", health("Suspended", conditions=[{"type": "OrphanedResourceWarning"}])),
        ("progressing", health("Progressing")),
        ("progressing", health("Healthy", operationState={"phase": "Running"})),
        ("failing", health("Degraded")),
        ("failing", health("Healthy", conditions=[{"type": "ComparisonError"}])),
        ("unknown", health("Missing")),
    ],
    "Rollout.argoproj.io": [
        (
            "converged",
            conditions("Progressing=True/NewReplicaSetAvailable Healthy=True", phase="Healthy", observedGeneration="2"),
            {"generation": 2},
        ),
        ("progressing", {"phase": "Healthy", "observedGeneration": "1"}, {"generation": 2}),
        ("converged", {"phase": "Healthy", "observedGeneration": "7f9c6d"}, {"generation": 2}),
        ("progressing", conditions("Available=True", phase="Progressing")),
        ("paused", conditions("Healthy=False", phase="Paused", replicas=5, updatedReplicas=1)),
        ("failing", conditions("Progressing=False/RolloutAborted", phase="Degraded")),
    ],
    "AnalysisRun.argoproj.io": [("finished", {"phase": "Inconclusive"}), ("progressing", {"phase": "Running"})],
    "Workflow.argoproj.io": [
        ("progressing", conditions("PodRunning=True", phase="Running", finishedAt=None)),
        ("finished", conditions("PodRunning=False Completed=True", phase="Error", finishedAt=at(1))),
    ],
    "CronWorkflow.argoproj.io": [("converged", {"phase": "Active", "failed": 3}), ("failing", "SpecError=True")],
    "Bucket.s3.aws.upbound.io": [
        ("converged", "Ready=True/Available Synced=True/ReconcileSuccess"),
        ("progressing", "Ready=False/Creating Synced=True/ReconcileSuccess"),
        ("failing", "Ready=True/Available Synced=False/ReconcileError"),
        ("paused", "Ready=False/Creating Synced=False/ReconcilePaused"),
        ("paused", "Ready=False/Creating", {"annotations": {"crossplane.io/paused": "true"}}),
    ],
    "Provider.pkg.crossplane.io": [
        ("converged", "Installed=True/ActivePackageRevision Healthy=True/HealthyPackageRevision"),
        ("failing", "Installed=True/ActivePackageRevision Healthy=False/UnhealthyPackageRevision"),
    ],
    "ExternalSecret.external-secrets.io": [
        ("converged", "Ready=True/SecretSynced"),
        ("unknown", "Ready=True/SecretMissing"),
        ("failing", "Ready=False/SecretSyncedError"),
    ],
    "ScaledObject.keda.sh": [
        ("converged", "Ready=True Active=False/ScalerNotActive Fallback=False/NoFallbackFound Paused=Unknown"),
        ("failing", "Ready=True Fallback=True/FallbackExists"),
        ("failing", "Ready=False/ScaledObjectCheckFailed"),
        ("paused", "Ready=Unknown", {"annotations": {"autoscaling.keda.sh/paused-replicas": "0"}}),
    ],
    "ScaledJob.keda.sh": [("converged", "Ready=True Active=False"), ("failing", "Ready=False/ScaledJobCheckFailed")],
    "Kafka.kafka.strimzi.io": [
        ("converged", conditions("Warning=True/KafkaStorage Ready=True", kafkaMetadataState="KRaft")),
        ("progressing", "NotReady=True/Creating"),
        ("failing", "NotReady=True/TimeoutException"),
        ("paused", "ReconciliationPaused=True"),
    ],
    "KafkaRebalance.kafka.strimzi.io": [
        ("converged", "ProposalReady=True"),
        ("progressing", "PendingProposal=True"),
        ("progressing", "Rebalancing=True"),
        ("paused", "Stopped=True"),
    ],
    "Cluster.postgresql.cnpg.io": [
        ("converged", conditions("Ready=True LastBackupSucceeded=False/LastBackupFailed", phase=CNPG_HEALTHY)),
        ("progressing", {"phase": "Setting up primary"}),
        ("progressing", {"phase": "Online upgrade in progress"}),
        ("progressing", {"phase": "Primary instance is being restarted in-place"}),
        ("failing", {"phase": "Cluster is in an unrecoverable state, needs manual intervention"}),
        ("paused", "Ready=False", {"annotations": {"cnpg.io/hibernation": "on"}}),
        ("paused", "Ready=False", {"annotations": {"cnpg.io/reconciliationLoop": "disabled"}}),
        ("paused", "Ready=False", {"annotations": {"cnpg.io/fencedInstances": '["*"]'}}),
        ("progressing", "Ready=False", {"annotations": {"cnpg.io/fencedInstances": "[]"}}),
    ],
    "Prometheus.monitoring.coreos.com": [
        ("converged", conditions("Available=True Reconciled=True", paused=False, replicas=2, availableReplicas=2)),
        ("failing", "Available=Degraded/SomePodsNotReady Reconciled=True"),
        ("failing", "Available=True Reconciled=False/ReconciliationFailed"),
        ("converged", "Available=False/NoPodReady Reconciled=True", {"spec": {"replicas": 0}}),
    ],
    "NodeClaim.karpenter.sh": [
        ("converged", "Launched=True Initialized=True Ready=True@1 Drifted=True@2 Consolidatable=True@2"),
        ("progressing", "Launched=True Registered=Unknown/AwaitingReconciliation Ready=Unknown"),
        ("failing", "Launched=False/InsufficientCapacity Ready=False/UnhealthyDependents"),
    ],
    "NodePool.karpenter.sh": [("converged", "ValidationSucceeded=True NodeRegistrationHealthy=Unknown Ready=True")],
    "PipelineRun.tekton.dev": [
        ("progressing", "Succeeded=Unknown/Running"),
        ("finished", "Succeeded=True/Completed"),
        ("finished", "Succeeded=False/CouldntGetPipeline"),
        ("paused", "Succeeded=Unknown/PipelineRunPending", {"spec": {"status": "PipelineRunPending"}}),
    ],
    "Backup.velero.io": [
        ("progressing", {"phase": "WaitingForPluginOperations"}),
        ("finished", {"phase": "FailedValidation"}),
        ("finished", {"phase": "Completed", "errors": 0}),
    ],
    "Schedule.velero.io": [
        ("converged", {"phase": "Enabled"}),
        ("progressing", {"phase": "New"}),
        ("failing", {"phase": "FailedValidation"}),
    ],
}
# The same for deleted objects. One is `paused` only where its operator really leaves the deletion waiting.
DELETIONS = {
    "Kustomization.kustomize.toolkit.fluxcd.io": [("terminating", "Ready=True", deleted(spec={"suspend": True}))],
    "Prometheus.monitoring.coreos.com": [("terminating", {"paused": True}, deleted(spec={"paused": True}))],
    "ArangoDeployment.database.arangodb.com": [
        ("terminating", "Ready=True", deleted({"deployment.arangodb.com/maintenance": "true"})),
    ],
    "SpiceDBCluster.authzed.com": [
        ("terminating", "Paused=True", deleted(labels={"authzed.com/controller-paused": ""}))
    ],
    "ScaledObject.keda.sh": [
        ("terminating", "Paused=True", deleted({"autoscaling.keda.sh/paused": "true"})),
        ("terminating", "Paused=True", deleted({"autoscaling.keda.sh/paused-replicas": "0"})),
    ],
    "ScaledJob.keda.sh": [("terminating", "Paused=True", deleted({"autoscaling.keda.sh/paused": "true"}))],
    "Cluster.postgresql.cnpg.io": [
        ("terminating", "Ready=False", deleted({"cnpg.io/reconciliationLoop": "disabled"})),
        ("terminating", "Ready=False", deleted({"cnpg.io/fencedInstances": '["*"]'})),
        ("terminating", "Ready=False", deleted({"cnpg.io/hibernation": "on"})),
    ],
    "KafkaTopic.kafka.strimzi.io": [
        ("terminating", "ReconciliationPaused=True", deleted({"strimzi.io/pause-reconciliation": "true"})),
    ],
    "Cluster.cluster.x-k8s.io": [
        ("paused", None, deleted(spec={"paused": True})),
        ("paused", None, deleted({"cluster.x-k8s.io/paused": "false"})),
        ("terminating", "Paused=False", deleted(spec={"paused": False})),
    ],
    "Machine.cluster.x-k8s.io": [
        ("paused", "Ready=True Paused=True", deleted()),
        ("paused", None, deleted({"cluster.x-k8s.io/paused": ""})),
        ("terminating", "Ready=True Paused=False", deleted()),
    ],
    "MachineDeployment.cluster.x-k8s.io": [("terminating", "Paused=False", deleted(spec={"paused": True}))],
    "AWSMachine.infrastructure.cluster.x-k8s.io": [
        ("paused", conditions("Paused=True", instanceState="stopped"), deleted()),
        ("terminating", conditions("Paused=False", instanceState="stopped"), deleted()),
    ],
    **{
        kind: [
            ("paused", "Synced=False/ReconcilePaused", deleted({"crossplane.io/paused": "true"})),
            ("paused", "Synced=False/ReconcilePaused", deleted(spec={"managementPolicies": []})),
            ("terminating", "Synced=False/ReconcileError", deleted(spec={"managementPolicies": ["*"]})),
            ("terminating", "Synced=False/ReconcileError", deleted()),
        ]
        for kind in ("Object.kubernetes.crossplane.io", "Queue.sqs.aws.upbound.io")
    },
}
for kind, cases in DELETIONS.items():
    CASES.setdefault(kind, []).extend(cases)


@pytest.mark.parametrize(
    ("kind", "case"),
    [pytest.param(kind, case, id=f"{kind}-{case[0]}") for kind, cases in CASES.items() for case in cases],
)
def test_operator(kind, case):
    state, status, *rest = case
    assert verdict(status, kind, **(rest[0] if rest else {})).state == state


@pytest.mark.parametrize(("spec", "expected"), [({"type": "oci"}, False), ({"type": "default"}, True), ({}, True)])
def test_an_oci_helm_repository_never_gets_a_status(spec, expected):
    judge = Judge(load_profiles([])).for_kind("source.toolkit.fluxcd.io", "HelmRepository")
    assert judge.read_intent({"spec": spec}, {}, {}).expects_status is expected


@pytest.mark.parametrize("profile", load_profiles([]), ids=lambda profile: profile.kinds[0])
def test_each_shipped_profile_is_needed(profile):
    wrong_without = [
        state
        for kind, cases in CASES.items()
        if profile.covers(*reversed(kind.split(".", 1)))
        for state, status, *rest in cases
        if verdict(status, kind, profiles=[], **(rest[0] if rest else {})).state != state
    ]
    wrong_without += [
        case
        for case in test_cases.CASES.values()
        if case.get("needs_profile") and profile.covers(test_cases.group_of(case), case["object"]["kind"])
    ]
    if profile.generation_path and not wrong_without:
        # Then it serves to have a generation trusted that is only in conditions.
        status = {"conditions": [{"type": "Accepted", "status": "True", "observedGeneration": 1}]}
        kind = f"{profile.kinds[0]}.{profile.group}"
        assert verdict(status, kind).generation_source is not verdict(status, kind, profiles=[]).generation_source
    else:
        assert wrong_without or not profile.expects_status
