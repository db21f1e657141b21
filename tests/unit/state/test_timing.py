"""How names, descriptions and settings are read for timed work."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import msgspec
import pytest

from exporter.state.profile import Profile
from exporter.state.timing.cadence import cadence_of, read_settings
from exporter.state.timing.cron import longest_gap
from exporter.state.timing.time_fields import MAX_FIELDS, fields_to_read, guess_field, guess_fields

HOUR, DAY = 3600, 86_400
ROLES = {
    "deadline": """nextScheduleTime nextRun nextSyncTime renewalTime renewAt next_backup_at nextScheduled
        nextRotationTime backup.nextTime nextReconcileAt rotationDue backups[].nextRunTime""",
    "heartbeat": """reconciledAt refreshTime lastResync lastValidationTime lastScheduleTime lastBackup ceph.lastChecked
        lastScanResult.scanTime latestImageRegistryPoll lastPollingTriggered lastRenewalTime auditTimestamp
        conditions[].lastHeartbeatTime lastScan.time lastSyncTime lastUpdated renewTime heartbeat""",
    None: """lastActiveTime lastScaleTime notAfter expirationTime expiresAt lastTransitionTime lastPushTime lastSeen
        lastHandledReconcileAt nextRetryTime nextMaintenanceWindow nextUpdate nextVersion lastRunName backupTime
        scheduledAt lastFailedBackup atProvider.nextRotationDate history[].lastSyncTime conditions[].lastUpdateTime
        lastEventTime createdAt phase sync nodes.*.lastCheckTime nextEligibleRunTime lastTriggeredTime
        observedState.nextRunTime""",
}


@pytest.mark.parametrize(("role", "name"), [(role, name) for role, names in ROLES.items() for name in names.split()])
def test_a_name_gives_a_role(role, name):
    field = guess_field(f"status.{name}")
    assert (field and field.role) == role


@pytest.mark.parametrize(
    ("name", "description", "role"),
    [
        ("reissueOn", "The time at which the key will be rotated.", "deadline"),
        ("lastContact", "When the controller last polled the registry.", "heartbeat"),
        ("lastContact", "When an agent last called in.", None),
        ("renewalTime", "The time at which the certificate will be next renewed.", "deadline"),
        ("renewalTime", "When the lease was renewed.", "heartbeat"),
        ("lastSyncTime", "The last time that a sync changed the target.", None),
        ("lastAppliedTime", "When the feature was last reconciled.", None),
        ("lastGoodTime", "The last time that a check passed.", None),
        ("observedAt", "Deprecated: nothing writes this.", None),
        ("nextCheckTime", "The earliest time for another check.", None),
    ],
)
def test_a_description_gives_or_takes_a_role(name, description, role):
    field = guess_field(f"status.{name}", description)
    assert (field and field.role) == role


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("2027-01-15T08:00:00Z", 1_800_000_000),
        ("2027-01-15T09:00:00.000+01:00", 1_800_000_000),
        ("2027-01-15 08:00:00 +0000 UTC", 1_800_000_000),
        (1_800_000_000, 1_800_000_000),
        *((odd, None) for odd in ("2027-01-15T08:00:00", "0001-01-01T00:00:00Z", "soon", 0, True, [], {}, 10**400)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_value_is_a_time_only_with_its_zone(value, seconds):
    assert guess_field("status.nextRun").latest_in({"nextRun": value}) == seconds


@pytest.mark.parametrize(
    ("expression", "gap"),
    [
        ("*/15 * * * *", 900),
        ("0 0 3 * * *", DAY),
        ("CRON_TZ=Europe/Oslo @weekly", 7 * DAY),
        ("0 9-17 * * MON-FRI", 2 * DAY + 16 * HOUR),
        ("0 0 31 * *", 61 * DAY),
        ("0 0 1 * 1", 7 * DAY),
        *((bad, None) for bad in ("0 0 30 2 *", "*/0 * * * *", "61 * * * *", "H * * * *", "0 0 L * *", "daily", "")),
    ],
)
def test_the_longest_gap_of_a_schedule(expression, gap):
    assert longest_gap(expression) == gap


def test_the_longest_gap_is_that_of_the_calendar():
    chance = random.Random(1)
    for _ in range(50):
        chosen = [chance.sample(range(size), chance.randint(1, 4)) for size in (60, 24, 7)]
        minutes, hours, weekdays = (",".join(map(str, each)) for each in chosen)
        sunday = datetime(2027, 1, 3, tzinfo=UTC)
        days = [day for day in range(14) if day % 7 in chosen[2]]
        runs = sorted(sunday + timedelta(d, hours=h, minutes=m) for d in days for h in chosen[1] for m in chosen[0])
        longest = max(later - earlier for earlier, later in pairwise(runs))
        assert longest_gap(f"{minutes} {hours} * * {weekdays}") == longest.total_seconds()


@pytest.mark.parametrize(
    ("name", "spec", "expected"),
    [
        ("refreshTime", {"refreshInterval": "1h0m0s"}, HOUR),
        ("lastBackup", {"schedule": "@every 2h", "useOwnerReferencesInBackup": False}, 2 * HOUR),
        ("lastScheduledTime", {"schedules": ["0 * * * *", "0 0 * * *"]}, DAY),
        ("lastSyncTime", {"trigger": {"schedule": "0 * * * *"}}, HOUR),
        ("latestImageRegistryPoll", {"updateStrategy": {"registryPoll": {"interval": "10m"}}}, 600),
        ("lastPollTime", {"pollIntervalSeconds": 30, "tls": {"enabled": False}}, 30),
        ("lastScanResult.scanTime", {"interval": "5m"}, 300),
        ("restic.lastPruned", {"restic": {"pruneIntervalDays": 1}, "trigger": {"schedule": "@weekly"}}, 7 * DAY),
        ("lastPollTime", {"pollInterval": 30}, "in doubt"),
        ("lastSyncTime", {"interval": "5m"}, "in doubt"),
        ("lastAutomationRunTime", {"interval": "5m"}, "in doubt"),
        ("lastUpdateTime", {"updateInterval": "5m"}, "in doubt"),
        ("conditions[].lastProbeTime", {"probe": {"interval": "5m"}}, "in doubt"),
        ("lastBackupTime", {"backupSyncPeriod": "1m"}, "in doubt"),
        ("lastBackupTime", {"backup": {"retentionPeriod": "1h"}}, "in doubt"),
        ("lastMaintenanceTime", {"maintenanceWindow": {"schedule": "0 * * * *"}}, "in doubt"),
        ("lastRun", {"template": {"schedule": "0 * * * *"}}, "in doubt"),
        ("refreshTime", {"refreshInterval": "0s"}, "spec.refreshInterval"),
        ("refreshTime", {"refreshInterval": "1h", "refreshPolicy": "CreatedOnce"}, "spec.refreshPolicy"),
        ("refreshTime", {"refreshInterval": "1h", "target": {"immutable": True}}, "spec.target.immutable"),
        ("lastPollingTriggered", {"pollingInterval": "15s", "disablePolling": True}, "spec.disablePolling"),
        ("lastCheckTime", {"autoUpdate": {"enabled": False, "checkInterval": "1h"}}, "spec.autoUpdate.enabled"),
        ("nextSyncTime", {"trigger": {"manual": "first"}}, "spec.trigger.manual"),
        ("nextRun", {"schedule": {"cron": "0 * * * *", "suspend": True}}, "spec.schedule.suspend"),
        ("nextRun", {"backup": {"enabled": False}}, "spec.backup.enabled"),
        ("nextRun", {"schedule": ""}, "spec.schedule"),
        ("lastRun", {"schedule": "0 * * * *", "endTime": "2020-01-01T00:00:00Z"}, "spec.endTime"),
        ("renewalTime", {"renewal": {"policy": "Disabled"}}, "spec.renewal.policy"),
        ("renewalTime", {"autoRenew": False}, "spec.autoRenew"),
    ],
)
def test_what_a_spec_says_of_a_field(name, spec, expected):
    cadence = cadence_of(guess_field(f"status.{name}"), read_settings(spec, {}))
    assert (cadence.off_by or (cadence.period if cadence.is_certain else "in doubt")) == expected


def test_a_description_ties_a_field_to_its_interval():
    field = guess_field("status.lastPulledAt", "When the source was last polled.")
    assert cadence_of(field, read_settings({"pollInterval": "5m", "scanInterval": "1h"}, {})).period == 300


def test_settings_of_any_shape_are_survived():
    chance = random.Random(2)
    keys = ["schedule", "interval", "refreshInterval", "enabled", "manual", "when", "concurrencyPolicy", "", "é"]
    leaves = [None, True, False, 0, -1, 1.5, 10**30, "", "²", "@every", "@every x", "* * * * ٣", "1h", "9" * 500]

    def anything(depth):
        shape = chance.randrange(3 if depth else 1)
        members = {chance.choice(keys): anything(depth - 1) for _ in range(3)} if shape else {}
        return (chance.choice(leaves), members, list(members.values()))[shape]

    for _ in range(500):
        settings = read_settings(anything(4), {chance.choice(keys): chance.choice(leaves)})
        assert cadence_of(guess_field("status.refreshTime"), settings).period >= 0


def test_a_kind_has_only_so_many_fields():
    paths = [f"status.part{letter}.lastCheckTime" for letter in "ABCDEFGHIJKLMNOPQRST"]
    assert len(fields_to_read(guess_fields(paths, {}), None)) == MAX_FIELDS


@pytest.mark.parametrize("key", ["deadlines", "heartbeats"])
def test_a_profile_names_only_paths_in_status(key):
    with pytest.raises(msgspec.ValidationError, match=f"`{key}` must be a path in status"):
        msgspec.convert({"group": "example.com", "kind": "Widget", key: ["spec.at"]}, Profile)
