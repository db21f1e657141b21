"""What a run of `check` was asked for, and the thresholds that follow from it."""

import math

from msgspec import Struct
from msgspec.structs import replace

from exporter.cli.check.leave_out import ObjectGlob
from exporter.config import Config
from exporter.config.suspects import HIGHEST_CAPS, NO_WAIT


class Settings(Struct, frozen=True, kw_only=True):
    """The flags of `check` that decide its verdict. Times are in seconds."""

    converge_within: float
    quiet_for: float
    ignore: tuple[ObjectGlob, ...] = ()


def for_a_pipeline(config: Config, settings: Settings) -> Config:
    """The user's config, with the times of a pipeline in place of production's."""
    age = math.ceil(settings.converge_within)
    thresholds = replace(
        config.thresholds,
        unresponsive_after=age,
        rollout_after=age,
        finalizer_after=age,
        child_missing_after=age,
        loop_window=max(math.ceil(settings.quiet_for), 20),
        relapse_after=1,
        # A test that changes a child twice, to see it put right, already makes three reverts.
        fight_reverts=2 * config.thresholds.fight_reverts,
    )
    # Whatever is not converged is a suspect at once, and the gate decides how long that may last.
    return replace(config, thresholds=thresholds, patience=NO_WAIT, suspects=HIGHEST_CAPS)
