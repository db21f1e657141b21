"""Whether time grows faster than size: CPU a byte or a child at the largest size, over the least at a smaller one."""

import string

from tests.bench.databases import OPERATOR, stamp
from tests.bench.figures import Figure, require
from tests.bench.rig import START, Rig, cpu_of, custom_kind, line, ready, widget
from tests.lab.kinds import DEPLOYMENT, SERVICE

# Caches make large inputs somewhat dearer. Quadratic time would show as tens or hundreds.
TOLERATED = 2
# The fastest counts, since a collection of garbage may fall into any one.
_TRIES = 4

_KIND = custom_kind(0)
_AS_LETTERS = str.maketrans(string.digits, string.ascii_lowercase[:10])


def _word(number):
    return f"{number:06}".translate(_AS_LETTERS)


def _conditions(count, turn, types=3):
    made = [
        {"type": f"Step{n % types}", "status": "False", "lastTransitionTime": stamp(START - n)} for n in range(count)
    ]
    return {"status": {"conditions": made[turn:]}}


def _managers(count, turn):
    obj = widget(_KIND, "w", spec={"size": turn})
    first = obj["metadata"]["managedFields"][0]
    return {"spec": obj["spec"], "managedFields": [first | {"manager": _word(n)} for n in range(count)]}


# For each shape, about how many bytes one of its items takes, and its version number `turn` with `count` items.
SHAPES = {
    "a history of conditions": (80, _conditions),
    "conditions, each of a new type": (80, lambda count, turn: _conditions(count, turn, types=count)),
    "a map of addresses": (35, lambda count, turn: {"spec": {"peers": {f"10.0.{n}": turn for n in range(count)}}}),
    "a map of names": (30, lambda count, turn: {"status": {_word(n): turn for n in range(count)}}),
    "one long text": (7, lambda count, turn: {"spec": {"text": " ".join(map(_word, range(turn, count)))}}),
    "a list of managers": (180, _managers),
}


def run(sizes=(1000, 30_000, 1_500_000), families=(10, 300, 10_000)):
    for name, (item_size, make) in SHAPES.items():
        *smaller, largest = [_cpu_a_byte(make, size // item_size, sizes[-1] // size) for size in sizes]
        measure = f"{name}, {sizes[0]:,} to {sizes[-1]:,} bytes"
        yield Figure(measure, largest / min(smaller), "x", at_most=TOLERATED)
    for name, kind, owned in (("Deployments", DEPLOYMENT, True), ("ownerless Services", SERVICE, False)):
        *smaller, largest = [_cpu_a_child(kind, owned, size, families[-1] // size) for size in families]
        measure = f"an owner with {families[0]:,} to {families[-1]:,} {name}"
        yield Figure(measure, largest / min(smaller), "x", at_most=TOLERATED)


def _cpu_a_byte(make, count, repeats):
    rig = Rig()
    rig.list(_KIND, [widget(_KIND, "w", **make(count, 0))])
    chunk = b"".join(line("MODIFIED", widget(_KIND, "w", **make(count, turn))) for turn in (1, 0))
    repeats = min(repeats, 200)
    cost = min(cpu_of(lambda: [rig.feed(_KIND, chunk) for _ in range(repeats)]) for _ in range(_TRIES))
    require("writes", rig.scrape().total("reconcile_writes_total"), 2 * _TRIES * repeats)
    return cost / repeats / len(chunk)


def _cpu_a_child(kind, owned, children, repeats):
    """Each child is made, rolls out and is deleted, while time passes."""
    names = [f"child-{_word(number)}" for number in range(children)]
    owner = widget(_KIND, "owner", spec={"members": names}, status=ready())
    traits = {"spec": {"replicas": 1}, "author": OPERATOR, "owner": owner if owned else None}
    rolling = {"observedGeneration": 1, "replicas": 1}
    done = rolling | dict.fromkeys(("updatedReplicas", "readyReplicas", "availableReplicas"), 1)
    life = (("ADDED", rolling), ("MODIFIED", done), ("DELETED", done))
    chunks = [b"".join(line(e, widget(kind, name, status=status, **traits)) for name in names) for e, status in life]
    rig = Rig()
    rig.list(_KIND, [owner])
    rig.list(kind)
    repeats = min(repeats, 100)
    cost = cpu_of(lambda: [(rig.feed(kind, chunk), rig.wait(6)) for chunk in chunks * repeats])
    require("changes of children", rig.scrape().total("reconcile_child_changes_total"), 3 * children * repeats)
    return cost / repeats / children
