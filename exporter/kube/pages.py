"""Decodes a page of a list, and picks the next page's `limit` so that pages stay a few MiB. Does no I/O."""

import msgspec
from msgspec import Raw, Struct, field

from exporter.kube.events import DECODE_ERRORS
from exporter.kube.failures import Failure, Reason
from exporter.kube.nesting import replace_below
from exporter.kube.surrogates import mend_surrogates

# The first page is small, because nothing is known yet of the objects' size.
FIRST_PAGE_ITEMS = 50
MAX_PAGE_ITEMS = 500
TARGET_PAGE_BYTES = 3 << 20
# A page of several objects that grows past this is given up, and asked for again with fewer.
MAX_PAGE_BYTES = 8 << 20


class ListMetadata(Struct, rename="camel"):
    """A list response's `metadata` (ListMeta): its resourceVersion, and the continue token if more pages follow."""

    resource_version: str
    next_page: str | None = field(default=None, name="continue")


class Page(Struct):
    """One response to a list request, with its objects still undecoded."""

    metadata: ListMetadata
    items: list[Raw] | None = None


_decode = msgspec.json.Decoder(Page).decode


def decode_page(data: bytes) -> Page:
    try:
        return _decode_any_depth(data)
    except DECODE_ERRORS:
        raise Failure(Reason.MALFORMED, "the answer is not a list") from None


def _decode_any_depth(data: bytes) -> Page:
    try:
        try:
            return _decode(data)
        except msgspec.DecodeError:
            return _decode(mend_surrogates(data))
    except RecursionError:
        return _decode_deep(mend_surrogates(data))  # The object at fault is logged when it is decoded itself.


def _decode_deep(data: bytes) -> Page:
    """Decodes a page that holds an object too deep for the decoder, by swapping each item for a number meanwhile."""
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
    return max(1, min(MAX_PAGE_ITEMS, asked * 4, TARGET_PAGE_BYTES * items // size))
