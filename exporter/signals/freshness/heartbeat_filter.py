"""Tells an operator's answers to a canary from the writes that it would have made anyway."""

from exporter.objects.fields import Field

# Writes this soon after a change, or after the first of them, are one reconcile.
ONE_RECONCILE = 3.0


class HeartbeatFilter:
    """Fields that also move unasked answer only by keeping time with the canary, two changes running."""

    def __init__(self, interval: float) -> None:
        # An answer may come in several steps, but is over well before the next change.
        self._longest_answer = interval / 2
        self._restless: set[Field] = set()
        self._called_at: float | None = None
        # Since the last change: when the first write came, and whether one came unasked.
        self._first_at: float | None = None
        self._went_on = False
        self._last_was_prompt = self._last_was_alone = False

    def called(self, now: float) -> None:
        self._last_was_prompt = self._is_prompt
        self._last_was_alone = self._first_at is not None and not self._went_on
        self._called_at, self._first_at, self._went_on = now, None, False

    def is_answer(self, fields: set[Field], now: float) -> bool:
        """Call it for every write by the operator, with the fields that it changed."""
        is_news = not fields or not fields <= self._restless
        if self._called_at is not None and self._first_at is None:
            self._first_at = now
        if self._is_unasked(now):
            self._went_on = True
            self._restless |= fields
            return is_news
        return is_news or self._last_was_alone or (self._last_was_prompt and self._is_prompt)

    def _is_unasked(self, now: float) -> bool:
        called, first = self._called_at, self._first_at
        return called is None or first is None or now > max(first + ONE_RECONCILE, called + self._longest_answer)

    @property
    def _is_prompt(self) -> bool:
        called, first = self._called_at, self._first_at
        return called is not None and first is not None and first - called <= ONE_RECONCILE
