import json
import random

import pytest
import yaml

from exporter.common import documents
from exporter.common.documents import MAX_DEPTH, load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable

VALUE = {"name": "café", "list": [1, True, None, 1.5], "at": "2026-01-01T00:00:00Z"}
YAML = "name: café\nlist:\n- 1\n- true\n- null\n- 1.5\nat: '2026-01-01T00:00:00Z'\n"
JSON = json.dumps(VALUE, indent="\t")


def load(text):
    return load_documents(text.encode(), "in.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text",
    [
        YAML,
        JSON,
        f"# note\n---\n---\n{YAML}...\n---\n# nothing\n",
        f"# note\n---\n{JSON}\n---\n",
        "// note\n" + JSON.replace("{", "{\n\t// note\n\t# note"),
        YAML.replace("'", "").replace("true", "Yes  # sic").replace("null", "~"),
        "{name: café, list: [1, TRUE, null, 1.5], at: 2026-01-01T00:00:00Z}",
    ],
)
def test_however_it_was_saved(text, newline, encoding):
    assert load_documents(text.replace("\n", newline).encode(encoding), "in") == [VALUE]


@pytest.mark.parametrize(
    "text", [JSON + JSON, f"{json.dumps(VALUE)}\n" * 2, f"{JSON}\n---\n{YAML}", f"\ufeff{YAML}\ufeff---\n{YAML}"]
)
def test_several_documents(text):
    assert load(text) == [VALUE, VALUE]


@pytest.mark.parametrize("text", ["", "\n", "# nothing", "---\n---\n", "null"])
def test_nothing(text):
    assert load(text) == []


def test_what_only_looks_like_something_else_stays_text():
    assert load("on: 12:30\n1: 2026-13-45\nhash: 1234e56\nzero: 007\nsign: =\nq: 'yes'\nt: !!str 1") == [
        {"on": "12:30", "1": "2026-13-45", "hash": "1234e56", "zero": "007", "sign": "=", "q": "yes", "t": "1"}
    ]


@pytest.mark.parametrize("text", ["a: 2.0", '{"a": 2.0}'])
def test_a_whole_number_with_a_point_is_an_integer(text):
    assert json.dumps(load(text)) == '[{"a": 2}]'


def test_anchors_and_merges_read_as_in_pyyaml():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\nd: *a\ne: &e 4\nf: *e\ng: |\n  1\n"
    assert load(text) == [yaml.safe_load(text)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: secret: x\n", "line 2: invalid YAML: mapping values are not allowed"),
        ("a:\r\n\tb: secret\r\n", "line 2: invalid YAML: indented with a tab"),
        ("a: 1\nb: 'secret\n\n", "line 4: .* that starts on line 2"),
        ("a: 1\nb: *secret\n", "line 2: an alias names no finished anchor"),
        ("a: &secret [*secret]\n", "line 1: an alias names no finished anchor"),
        ("secret: 1\nb: 2\nsecret: 3\n", "line 3: a key is repeated"),
        ("a: {{ secret }}\n", "line 1: a key is not text"),
        ("é: 1\nb: secret\x01\n", "line 2: invalid YAML: control characters"),
        ('{\n"a": "secret"\n"b": 1}', "line 3: invalid JSON: Expecting ',' delimiter"),
        ('{\n"a": "secret', "line 2: invalid JSON: Unterminated string$"),
    ],
)
def test_an_error_names_file_line_and_cause_but_no_content(text, message):
    with pytest.raises(UserError, match=f"^in.yaml: {message}") as raised:
        load(text)
    assert "secret" not in str(raised.value)


def test_another_encoding_is_named():
    with pytest.raises(UserError, match="line 2: not UTF-8"):
        load_documents("a: 1\nb: café\n".encode("latin-1"), "in")


@pytest.mark.parametrize(("prefix", "levels"), [("", MAX_DEPTH), ("a: ", MAX_DEPTH - 1)])
def test_the_limit_of_nesting(prefix, levels):
    assert load(prefix + "[" * levels + "]" * levels)
    with pytest.raises(UserError, match="line 1: nested deeper than"):
        load(prefix + "[" * (levels + 1) + "]" * (levels + 1))
    # Here libyaml may reach a limit of its own first.
    with pytest.raises(UserError, match=r"line 1: .*nest"):
        load(prefix + "[" * 100_000 + "]" * 100_000)


def test_aliases_can_neither_multiply_nor_nest_without_end():
    for width, count, cause in ((10, 30, "aliases expand"), (1, 300, "nested deeper")):
        lines = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * width)}]" for n in range(count)]
        with pytest.raises(UserError, match=cause):
            load("\n".join(["a0: &a0 x", *lines]))


def test_the_limit_of_size(monkeypatch):
    monkeypatch.setattr(documents, "MAX_BYTES", 2**20)
    with pytest.raises(UserError, match="larger than the limit of 1 MiB"):
        load("#" * (2**20 + 1))


def test_damaged_input_is_read_or_refused_in_one_line():
    rng = random.Random(1)
    for _ in range(3000):
        data = bytearray(rng.choice([YAML, JSON, "a: &a {b: !x c}\n<<: *a\n? d\n: |\n  e\n"]).encode())
        for _ in range(rng.randrange(1, 4)):
            data[rng.randrange(len(data))] = rng.choice(b"{}[]:,&*!|>%@'\"\\#-?\t\r\n \0\xff\xed9")
        try:
            json.dumps(load_documents(bytes(data), "in"))
        except UserError as error:
            assert str(error).startswith("in: line ") and str(error).isprintable()


def test_printable():
    assert printable("café", 10) == "café"
    assert printable("a\x1b[2J\n\u202e\ud800", 40) == r"a\x1b[2J\n\u202e\ud800"
    assert printable("x" * 10, 10) == "x" * 10
    assert printable("x" * 11, 10) == "xxxxxxx..."
    assert len(printable("\0" * 10, 10)) == 10
