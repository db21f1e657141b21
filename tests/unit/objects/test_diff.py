"""The diff of digests, against a naive one that keeps both objects whole."""

import copy
import json
import random
import re
from collections import Counter, defaultdict

from exporter.objects.fields import MAX_PATH_LENGTH
from tests.unit.objects.versions import writes_of

NAMES = ["alpha", "beta", "gamma", "lastTransitionTime", "checkedAt"]
ADDRESSES = ["10.0.0.1", "10.0.0.2"]
TIMES = [f"2026-01-02T03:04:0{second}Z" for second in range(4)]
# Among them, values that Python takes for equal or hashes alike.
LEAVES = [None, True, False, 0, 1, 1.0, -1, -2, "", "1", "None", "word", "some-thing: else", *TIMES, *TIMES]


def any_value(rng, depth):
    choice = rng.random() if depth else 0
    if choice < 0.35:
        return rng.choice(LEAVES)
    if choice < 0.6:
        return [any_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {key: any_value(rng, depth - 1) for key in rng.sample(NAMES + ADDRESSES, rng.randrange(5))}


def edited(rng, value):
    if isinstance(value, dict | list) and value and rng.random() < 0.92:
        value = copy.copy(value)
        place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if isinstance(value, list) and rng.random() < 0.3:
            rng.shuffle(value)
        elif rng.random() < 0.1:
            del value[place]
        else:
            value[place] = edited(rng, value[place])
        return value
    return rng.choice(TIMES) if value in TIMES else any_value(rng, 1)


def values_by_path(value, path, found):
    if isinstance(value, dict) and value:
        for key, member in sorted(value.items()):
            if key in ADDRESSES:
                found[f"{path}.*"].append(f"key {key}")
            values_by_path(member, f"{path}.{'*' if key in ADDRESSES else key}", found)
    elif isinstance(value, list) and value:
        for member in value:
            values_by_path(member, f"{path}[]", found)
    else:
        found[path].append(json.dumps(value))
    return found


def without_times_or_order(value):
    if isinstance(value, dict):
        return repr(sorted((key, without_times_or_order(member)) for key, member in value.items())) + "map"
    if isinstance(value, list):
        return repr(sorted(map(without_times_or_order, value)))
    return "a time" if value in TIMES else json.dumps(value)


def naive_diff(old, new, top):
    before, after = (values_by_path(value, top, defaultdict(list)) for value in (old, new))
    paths = {path for path in {*before, *after} if before.get(path) != after.get(path)}
    if any((path in before) != (path in after) for path in paths):
        paths = {path for path in paths if not any(re.match(re.escape(path) + r"[.\[]", other) for other in paths)}

    def times(found):
        pairs = [(path, value) for path, values in found.items() for value in values if value.strip('"') in TIMES]
        transitions = [pair for pair in pairs if pair[0].endswith(".lastTransitionTime")]
        return Counter(value for _, value in transitions), Counter(pairs) - Counter(transitions)

    if json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True):
        return "none", paths
    if without_times_or_order(old) != without_times_or_order(new):
        return "content", paths
    (old_transitions, old_others), (transitions, others) = times(before), times(after)
    return "transition" if transitions != old_transitions else "timestamps" if others != old_others else "order", paths


def as_stored(value):
    """The API server sorts the keys of a custom resource."""
    return json.loads(json.dumps(value, sort_keys=True))


def test_the_change_and_its_fields_agree_with_a_naive_diff():
    rng, classes, fields_wrong = random.Random(6), Counter(), []
    for _ in range(300):
        part, values = rng.choice(["spec", "status"]), [{name: any_value(rng, 3) for name in NAMES}]
        for _ in range(10):
            values.append(edited(rng, values[-1]))
        _, writes = writes_of(*[{part: as_stored(value)} for value in values])
        for old, new, write in zip(values[:-1], values[1:], writes, strict=True):
            change, paths = naive_diff(old, new, part)
            assert (write.change, write.part) == (change, "metadata" if change == "none" else part), (old, new)
            found = {changed.field.path for changed in write.fields}
            if found != paths:
                fields_wrong.append((old, new, found, paths))
            classes[change] += 1
    # A field's hash has 20 bits and a new salt in each process: one change in a million goes unseen, by design.
    assert len(fields_wrong) <= 2, fields_wrong[0]
    assert min(classes[change] for change in ("content", "transition", "timestamps", "order", "none")) >= 20


def test_fields_past_the_limit_share_one_name_and_a_change_to_any_of_them_shows():
    def spec(first):
        long_key = "k" * (MAX_PATH_LENGTH // 4)
        return {"spec": {long_key: {long_key: {long_key: {long_key: {"a": first, "b": 1}}}}}}

    _, (write,) = writes_of(spec(1), spec(2))
    assert [changed.field.path for changed in write.fields] == ["other"]
