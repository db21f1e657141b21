"""One limit on the memory of all that is remembered about the past, whichever kind or signal it is for.

Limits for each kind and each signal add up: an upgrade that edits every object would fill them all at once.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

BUDGET_BYTES = 32 << 20
# Shedding goes this far below the limit, so that it is not needed again at once.
_AFTER_SHEDDING = 0.95


class Holding:
    """A table of remembered things that can give up its least valuable entries."""

    # The entries that it has dropped for want of room, since the budget last asked.
    shed = 0

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        raise NotImplementedError

    def shrink_to(self, size: int) -> None:
        """Drops entries until it takes no more than this, and adds their number to `shed`."""
        raise NotImplementedError


class Budget:
    """Shares the limit fairly among owners, and each owner's share among its holdings: only the largest shrink."""

    def __init__(self) -> None:
        self.limit = BUDGET_BYTES
        # By owner: the bytes held at the last check, and all the entries ever shed.
        self.sizes: dict[str, int] = {}
        self.shed: Counter[str] = Counter()

    def enforce(self, holdings: Mapping[str, Sequence[Holding]]) -> None:
        self.sizes = {owner: _size_of(held) for owner, held in holdings.items() if held}
        if sum(self.sizes.values()) > self.limit:
            share = _fair_share(self.sizes.values(), int(self.limit * _AFTER_SHEDDING))
            for owner in [owner for owner, size in self.sizes.items() if size > share]:
                each = _fair_share((holding.size for holding in holdings[owner]), share)
                for holding in holdings[owner]:
                    holding.shrink_to(each)
                self.sizes[owner] = _size_of(holdings[owner])
        for owner, held in holdings.items():
            for holding in held:
                if holding.shed:
                    self.shed[owner] += holding.shed
                    holding.shed = 0


def _size_of(holdings: Sequence[Holding]) -> int:
    return sum([holding.size for holding in holdings])


def _fair_share(sizes: Iterable[int], total: int) -> int:
    """The highest cap under which the sizes add up to no more than `total`."""
    ordered, left = sorted(sizes), total
    for place, size in enumerate(ordered):
        if size > (share := left // (len(ordered) - place)):
            return share
        left -= size
    return total
