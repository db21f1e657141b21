"""Tells an operator's answers to a canary from the writes that it would have made anyway."""

from exporter.objects.fields import Field
from exporter.signals.support.timing import PROMPT_REACTION


class HeartbeatFilter:
    """Decides whether a write answers the canary's last edit, or is only a heartbeat.

    A heartbeat field changes whether or not the operator saw the canary. So it counts as an answer only if it promptly
    followed two canary edits in a row, or if nothing but the answer was written between the last two.
    """

    def __init__(self, interval: float) -> None:
        # An answer may take several writes, but is over well before the next edit.
        self._longest_answer = interval / 2
        # The fields that have been seen to change when no answer was due.
        self._heartbeat_fields: set[Field] = set()
        self._edited_at: float | None = None
        # Since the last edit: when the first write came, and whether any came when no answer was due.
        self._first_write_at: float | None = None
        self._had_heartbeat = False
        # How the edit before the last one was answered.
        self._previous_was_prompt = self._previous_had_only_answer = False

    def canary_edited(self, now: float) -> None:
        self._previous_was_prompt = self._is_prompt
        self._previous_had_only_answer = self._first_write_at is not None and not self._had_heartbeat
        self._edited_at, self._first_write_at, self._had_heartbeat = now, None, False

    def is_answer(self, fields: set[Field], now: float) -> bool:
        """Call it for every write by the operator, with the fields that it changed."""
        is_more_than_heartbeat = not fields or not fields <= self._heartbeat_fields
        if self._edited_at is not None and self._first_write_at is None:
            self._first_write_at = now
        if not self._is_answer_due(now):
            self._had_heartbeat = True
            self._heartbeat_fields |= fields
            return is_more_than_heartbeat
        keeps_time = self._previous_had_only_answer or (self._previous_was_prompt and self._is_prompt)
        return is_more_than_heartbeat or keeps_time

    def _is_answer_due(self, now: float) -> bool:
        edited, first = self._edited_at, self._first_write_at
        if edited is None or first is None:
            return False
        return now <= max(first + PROMPT_REACTION, edited + self._longest_answer)

    @property
    def _is_prompt(self) -> bool:
        edited, first = self._edited_at, self._first_write_at
        return edited is not None and first is not None and first - edited <= PROMPT_REACTION
