import pytest

from exporter.state import reasons
from tests.unit.state.shorthand import conditions, outcome, verdict


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("TrainingJob.example.com", "Created=True@1 Running=True@2"),
        ("TaskRun.tekton.dev", "Succeeded=Unknown/Running"),
        ("Backup.velero.io", {"phase": "InProgress"}),
        ("Backup.example.com", conditions("Complete=False Failed=False", state="running")),
        ("Workflow.argoproj.io", conditions("PodRunning=False", phase="Running")),
        ("StreamJob.example.com", {"jobState": {"state": "RUNNING"}}),
        ("Backup.example.com", {"phase": "Running", "conditions": [{"type": "", "status": "True"}]}),
        ("Job.batch", {"active": 1, "ready": 1, "failed": 1}),
    ],
)
def test_a_run_at_work_has_a_reason_of_its_own(kind, status):
    assert outcome(status, kind) == "progressing Running"


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        ("TrainingJob.example.com", "Created=True@1 Running=False@2 Restarting=True@2"),
        ("TrainingJob.example.com", "Running=True Degraded=True"),
        ("TrainingJob.example.com", conditions("Running=True", phase="Pending")),
        ("TaskRun.tekton.dev", "Succeeded=Unknown/Pending"),
        ("Backup.example.com", {"phase": "Pending"}),
        ("Backup.example.com", {"phase": "Running", "error": "no such bucket"}),
        ("SparkApplication.sparkoperator.k8s.io", {"applicationState": {"state": "PENDING_RERUN"}}),
        ("Job.batch", {"active": 1, "ready": 0}),
        ("Backup.example.com", {"phase": "Running", "uploadStatus": "Failed"}),
        ("Job.batch", {"failed": 2}),
        ("Job.batch", conditions("FailureTarget=True", active=1, ready=1)),
        ("Widget.example.com", "Running=False"),
        ("Widget.example.com", {"phase": "InProgress"}),
    ],
)
def test_whatever_else_is_unconverged_has_another_reason(kind, status):
    found = verdict(status, kind)
    assert found.state in ("progressing", "failing")
    assert found.reason != reasons.RUNNING


def test_a_condition_cannot_lend_its_name_to_the_reason():
    assert outcome("Running=True") == "converged RunningCondition"


@pytest.mark.parametrize(
    ("stage", "expected"), [("initialization", "progressing"), ("InitializationDone", "converged")]
)
def test_a_step_may_be_named_by_a_noun(stage, expected):
    assert verdict({"stage": stage}).state == expected
