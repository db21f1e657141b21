"""Tells whether a store is from this cluster, by the UIDs of some of its objects. That needs no further rights."""

from itertools import islice

from exporter.history.batch import ObjectIdentity
from exporter.objects.index import Index
from exporter.objects.records import JOB, POD, Record

_PER_KIND, _IN_ALL = 4, 400


def identity_of(record: Record) -> ObjectIdentity:
    return (*record.kind.key, record.namespace, record.name, record.uid)


def witnesses(index: Index) -> list[ObjectIdentity]:
    """A few objects of each kind. One that is still there after a restart proves that the cluster is the same."""
    lasting = sorted((kind for kind in index.kinds.values() if kind.key not in (POD, JOB)), key=lambda k: k.custom)
    return list(islice((identity_of(each) for kind in lasting for each in islice(kind.records(), _PER_KIND)), _IN_ALL))


def is_same_cluster(index: Index, known: list[ObjectIdentity]) -> bool | None:
    """None while too little can be seen to tell."""
    records = [(index.find(*each[:4]), each[4]) for each in known]
    if not known or any(record and record.uid == uid for record, uid in records):
        return True
    streams = (kind.stream_for(each[2]) for each in known if (kind := index.kinds.get(each[:2])))
    in_sight = [stream.live for stream in streams if stream]
    # Every cluster has objects of the same names, such as its ClusterRoles.
    are_namesakes = sum(record is not None for record, _ in records) >= _PER_KIND
    sees_anything = any(kind.live_streams() for kind in index.kinds.values())
    return False if are_namesakes or (sees_anything and 2 * sum(in_sight) >= len(in_sight)) else None
