"""How an observer keeps what it has learnt across a restart of the exporter.

It names a topic, and gives a function that makes a *note* and one that takes the note back. Notes are made every few
seconds. They come back once the lists are done, and only for what still exists: an object must have the same UID.

A note is stored as JSON, so its type is part of the stored format: a field may be added, with a default, and never
renamed. It holds no value from inside an object, and no `hash`, which differs in each process.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from exporter.objects.records import Kind, Record

Note = TypeVar("Note")

# What ran before a gap of at most this long is taken to have run through it.
LONGEST_BRIEF_GAP = 600.0


class Gap(Struct, frozen=True):
    """The time from the last note until now, in which nobody watched, and what the lists show of it."""

    began: float
    ended: float
    # The objects that were written in it, or whose children were written, made or deleted, and when that last was.
    written: Mapping[Record, float]
    # Those with a note whose spec was edited in it.
    edited: frozenset[Record]

    @property
    def is_brief(self) -> bool:
        return self.ended - self.began <= LONGEST_BRIEF_GAP

    def left_alone(self, record: Record) -> bool:
        """Whether nothing happened to an object that could be its operator's answer, or could take an edit back."""
        return record not in self.written and record not in self.edited

    def hides_little_of(self, record: Record) -> bool:
        """Whether an object that looks as it did before can be taken to have stayed so."""
        return self.is_brief or record not in self.written


class ObjectMemory(Struct, Generic[Note], frozen=True):
    """A note on each of some objects."""

    topic: str
    note_type: type[Note]
    # The objects that may have a note, the most important first. Only so many are asked about, and every suspect.
    candidates: Callable[[], Iterable[Record]]
    # None where there is nothing to keep.
    save: Callable[[Record], Note | None]
    restore: Callable[[Record, Note, Gap], None]
    # The least seconds between two saves, for what is large and changes slowly.
    every: float = 0.0


class KindMemory(Struct, Generic[Note], frozen=True):
    """A note on each of some custom kinds."""

    topic: str
    note_type: type[Note]
    save: Callable[[Kind], Note | None]
    restore: Callable[[Kind, Note, Gap], None]
    every: float = 0.0


class PlainMemory(Struct, Generic[Note], frozen=True):
    """One note, on whatever is no object or kind. Its observer must bound it."""

    topic: str
    note_type: type[Note]
    save: Callable[[], Note | None]
    restore: Callable[[Note, Gap], None]
    every: float = 0.0


Memory: TypeAlias = ObjectMemory[Any] | KindMemory[Any] | PlainMemory[Any]
