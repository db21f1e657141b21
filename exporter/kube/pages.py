"""Decodes a page of a list, and sizes the next one. No I/O."""

import msgspec
from msgspec import Raw, Struct, field

from exporter.kube.events import UNDECODABLE
from exporter.kube.failures import Failure, Reason
from exporter.kube.nesting import replace_below

# Small, because nothing is known yet of the objects' size.
FIRST_PAGE_ITEMS = 50
PAGE_ITEMS = 500
PAGE_BYTES = 3 << 20
# A page of several objects that grows past this is given up, and asked for again with fewer.
ABANDON_BYTES = 8 << 20


class ListMetadata(Struct, rename="camel"):
    resource_version: str
    next_page: str | None = field(default=None, name="continue")


class Page(Struct):
    metadata: ListMetadata
    items: list[Raw] | None = None


_decode = msgspec.json.Decoder(Page).decode


def decode_page(data: bytes) -> Page:
    try:
        try:
            return _decode(data)
        except RecursionError:
            return _decode_deep(data)
    except UNDECODABLE:
        raise Failure(Reason.MALFORMED, "the answer is not a list") from None


def _decode_deep(data: bytes) -> Page:
    """Lifts the items out and leaves numbers in their place, so that the decoder never enters them."""
    lifted: dict[bytes, Raw] = {}

    def lift(item: bytes) -> bytes:
        number = b"%d" % len(lifted)
        lifted[number] = Raw(item)
        return number

    page = _decode(replace_below(data, 2, lift))
    return Page(page.metadata, [lifted.get(bytes(number), number) for number in page.items or ()])


def next_page_items(asked: int, items: int, size: int) -> int:
    """How many objects to ask for after a page of `items` objects in `size` bytes."""
    if not items:
        return asked
    return max(1, min(PAGE_ITEMS, asked * 4, PAGE_BYTES * items // size))
