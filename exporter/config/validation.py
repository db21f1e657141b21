"""Turns what people typed into typed structs, or says which key is wrong and what was expected there."""

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, inspect

from exporter.common.durations import Duration
from exporter.common.text import printable

Target = TypeVar("Target")

# A whole number of seconds, which people may also write as a duration such as 1h30m.
Seconds = Annotated[int, Meta(ge=0, title="duration")]

_LOCATED = re.compile(r"(?P<problem>.*?)(?: - at `\$\.?(?P<path>.*)`)?", re.DOTALL)
_PLAIN_WORDS = {
    "`object`": "a mapping",
    "`array`": "a list",
    "`str`": "text",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`str | null`": "text",
    "Object missing required field": "expected the key",
}


class Invalid(Exception):
    """A wrong key or value. Its message names the path, such as `silences[0].kind`, and what was expected."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(printable(f"{path}: {problem}" if path else problem, 400))


def validate(value: Any, target: type[Target]) -> Target:
    normalized = _normalized(value, inspect.type_info(target), "")
    try:
        return msgspec.convert(normalized, target, strict=False, dec_hook=lambda _, text: Duration.parse(text))
    except msgspec.ValidationError as error:
        located = _LOCATED.fullmatch(str(error))
        problem, path = (located["problem"], located["path"] or "") if located else (str(error), "")
        for term, words in _PLAIN_WORDS.items():
            problem = problem.replace(term, words)
        raise Invalid(path, problem[:1].lower() + problem[1:]) from None


def _normalized(value: Any, expected: inspect.Type, path: str) -> Any:
    """Accepts the loose spellings that mean only one thing, and checks keys and choices, to list the right ones."""
    match expected:
        case inspect.Metadata(extra_json_schema={"title": "duration"}) if type(value) is str and not value.isdecimal():
            try:
                return round(Duration.parse(value).seconds)
            except ValueError as error:
                raise Invalid(path, str(error).lower()) from None
        case inspect.UnionType(types=(only, inspect.NoneType())):
            return _normalized(value, only, path)
        case inspect.StructType() if isinstance(value, dict):
            return _normalized_struct(value, expected, path)
        case inspect.VarTupleType(item_type=item) | inspect.FrozenSetType(item_type=item):
            items = [value] if isinstance(value, str) else value
            if isinstance(items, list):
                return [_normalized(each, item, f"{path}[{n}]") for n, each in enumerate(items)]
        case inspect.DictType(value_type=item) if isinstance(value, dict):
            return {key: _normalized(each, item, f"{path}.{key}") for key, each in value.items()}
        case inspect.StrType(pattern=str(pattern)) if type(value) is str and not re.search(pattern, value):
            if advice := _instead_of(value, path):
                raise Invalid(path, advice)
        case inspect.EnumType(cls=choices):
            words = [str(choice.value) for choice in choices]
            if str(value).lower() not in words:
                raise Invalid(path, f"expected one of {', '.join(words)}")
            return str(value).lower()
        case inspect.FloatType() if type(value) is str and value.startswith("."):
            # As `helm --set rate=.25` passes it on.
            return f"0{value}"
        case inspect.StrType() if type(value) is int:
            return str(value)
        case inspect.StrType() if isinstance(value, bool | float):
            raise Invalid(path, "expected text; put it in quotes")
    return value


def _instead_of(text: str, path: str) -> str | None:
    """What to write in place of a name that does not fit its pattern."""
    if path.startswith("watch.namespaces") and "*" in text:
        return (
            "expected a namespace's whole name, since each gets a watch of its own. List them all, as in "
            "[team-a, team-b]; or leave this out to watch the whole cluster, and give `silences` the others' patterns"
        )
    if path.startswith("team_keys"):
        return "expected the key of a label or an annotation, such as team or example.com/owner"
    if "namespace" in path.rpartition(".")[2] or path.startswith("operators"):
        return "expected a whole name, of lower-case letters, digits and hyphens"
    return None


def _normalized_struct(mapping: dict[str, Any], expected: inspect.StructType, path: str) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in expected.fields}
    normalized = {}
    for key, value in mapping.items():
        key_path = f"{path}.{key}" if path else key
        if key not in fields:
            raise Invalid(key_path, f"unknown key; expected one of {', '.join(fields)}")
        # A key whose whole content is commented out.
        if value is not None:
            normalized[key] = _normalized(value, fields[key], key_path)
    return normalized
