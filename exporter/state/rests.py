"""An object that has ended or is parked often keeps a bare Ready=False. This sets such leftovers against the rest.

Like a wait, a rest is believed only if nothing else is wrong. Unlike a wait, it seldom says enough for more than
`unknown`.
"""

from typing import Any

from exporter.state import phrases, waits
from exporter.state.intent import Intent
from exporter.state.phrases import Rest
from exporter.state.statements import Statement


def find_rest(statements: list[Statement], status: dict[str, Any], intent: Intent) -> Statement | None:
    """The statement of an ending, or failing that of any other rest, that explains the whole status."""
    resting = [each for each in statements if each[0].rest or (each[1].paused and each[0].about_whole_object)]
    if not resting or waits.has_lost_replicas(status, intent):
        return None
    signs = {claim.rest for claim, *_ in resting}
    ended = Rest.ENDED in signs or Rest.MAYBE_ENDED in signs
    for statement in statements:
        claim, message, _, _ = statement
        lacks_pods_on_purpose = Rest.PARKED in signs and phrases.is_about_replicas(claim.name)
        if claim.has_own_cause and not (claim.rest or lacks_pods_on_purpose):
            return None
        # What a run needed may be gone once it has ended: `managerStatus: Missing`.
        is_leftover = ended and claim.name and not (claim.about_whole_object or claim.wording.hard_fault)
        if waits.is_trouble(statement) and (message.hard_fault or not is_leftover):
            return None
    return next((each for each in resting if each[0].rest is Rest.ENDED), resting[0])
