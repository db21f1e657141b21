"""From the API server through the exporter, Prometheus and Alertmanager to a receiver."""

from tests.e2e.oncall.conftest import UNGRANTED
from tests.e2e.oncall.rows import TEAMS
from tests.lab import wait_for


def about(notifications, **labels):
    return [
        each for each in notifications if any(labels.items() <= alert["labels"].items() for alert in each["alerts"])
    ]


def names_in(notification):
    return [alert["labels"]["alertname"] for alert in notification["alerts"]]


def test_a_dead_operator_is_one_notification_though_its_objects_alerted_first(night):
    waiting = [
        alert
        for alert in night.alerts
        if alert["alertname"] == "OperatorUnresponsive" and alert["group"] == "dead-operator.lab.test"
    ]
    assert len(waiting) == 40
    assert {alert["namespace"] for alert in waiting} == set(TEAMS)
    assert {alert["kind"] for alert in waiting} == {"Queue", "Exchange"}

    history = 'ALERTS{operator="queue-operator", alertstate="firing"}'
    found = night.prometheus.query(f"min by (alertname) (min_over_time(timestamp({history})[10m:1s]))")
    began = {series.labels["alertname"]: series.value for series in found}
    assert began["OperatorUnresponsive"] < began["OperatorDown"]

    (notification,) = about(night.notifications, operator="queue-operator")
    assert (notification["receiver"], names_in(notification)) == ("pager", ["OperatorDown"])
    assert about(night.notifications, group="dead-operator.lab.test") == []


def test_another_operator_still_pages(night):
    first, *_ = wait_for(lambda: about(night.alertmanager.notifications, group="deaf-watch.lab.test"))
    assert (first["receiver"], names_in(first)) == ("pager", ["OperatorUnresponsive"] * 2)


def test_many_blind_kinds_are_one_ticket(night):
    first, *_ = wait_for(lambda: about(night.alertmanager.notifications, cluster=UNGRANTED))
    assert first["receiver"] == "tickets"
    assert len(names_in(first)) > 10
    assert set(names_in(first)) == {"ReconcileExporterBlind"}
