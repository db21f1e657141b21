"""Learns the pace of a heartbeat from the gaps between its values."""

from array import array

from msgspec import Struct

_KEPT, _NEEDED = 8, 4
# Gaps agree if the longest is within this factor of the shortest, plus a second for rounding. Operators add jitter.
_SPREAD = 1.5
# A gap this many times the longest before it is a rest, after which the field has to prove itself again.
_REST = 10


class Rhythm(Struct, gc=False):
    """The latest gaps of one heartbeat. A time that follows outside events has gaps of every length, and no period."""

    # Four bytes each.
    gaps: bytes = b""
    # For how long it has been moving without a rest.
    kept_for: float = 0.0

    def add(self, gap: float) -> None:
        gaps = array("f", self.gaps)
        self.kept_for = self.kept_for + gap if gap <= _REST * max(gaps, default=0) else 0.0
        gaps.append(gap)
        self.gaps = gaps[-_KEPT:].tobytes()

    def period(self) -> float:
        """The longest of the gaps that agree, or 0 if too few do. Of eight gaps, two may be odd."""
        gaps = sorted(array("f", self.gaps))
        if len(gaps) >= _NEEDED:
            odd = (len(gaps) - _NEEDED) // 2
            for skipped in range(odd + 1):
                longest = gaps[-1 - skipped]
                if longest <= gaps[odd - skipped] * _SPREAD + 1:
                    return longest
        return 0.0
