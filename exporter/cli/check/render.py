"""A result as text that is safe for a terminal, and as JUnit XML."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from exporter.cli.check.result import Failure, Name, Outcome, Result, Standing
from exporter.common.text import printable

_HEADLINES = {
    Outcome.SOUND: "Passed",
    Outcome.BROKEN: "Failed",
    Outcome.COMMAND_FAILED: "Failed",
    Outcome.COULD_NOT_CHECK: "Could not check",
    Outcome.NOTHING_TO_CHECK: "Nothing to check",
    Outcome.INTERRUPTED: "Interrupted",
}
_SKIPPED = {Standing.LEFT_OUT: "It is left out", Standing.UNDECIDED: "The run ended before its verdict"}
_LONGEST_LINE = 2000
_MOST_FAILURES, _MOST_NOTES = 50, 10
_SUITE = "reconcile-exporter check"


def text(result: Result) -> Iterator[str]:
    return (printable(line, _LONGEST_LINE) for line in _lines(result))


def _lines(result: Result) -> Iterator[str]:
    for failure in result.failures[:_MOST_FAILURES]:
        yield f"FAIL  {failure.problem}  {failure.object}"
        yield from (f"      {line}" for line in _particulars(failure))
    yield from _more(len(result.failures) - _MOST_FAILURES)
    notes = [f"{each.object}: {each.note}" for each in result.objects if each.note]
    yield from (f"note  {note}" for note in notes[:_MOST_NOTES])
    yield from _more(len(notes) - _MOST_NOTES)
    yield from (f"note  {note}" for note in result.notes)
    left_out = sum(each.standing is Standing.LEFT_OUT for each in result.objects)
    yield f"{_HEADLINES[result.outcome]}: {result.summary}" + (f" Left out: {left_out:,}." if left_out else "")


def _more(number: int) -> list[str]:
    return [f"      and {number:,} more, which -o json and --junit list"] if number > 0 else []


def _particulars(failure: Failure) -> Iterator[str]:
    yield failure.detail
    facts = {"child": failure.child, "field": failure.field, "manager": ", ".join(failure.managers)}
    if line := "; ".join(f"{name}: {value}" for name, value in facts.items() if value):
        yield line


def junit(result: Result) -> bytes:
    """A test case for each object, and one for the run itself, so that no failed run looks green."""
    suite = Element("testsuite", name=_SUITE)
    failures: defaultdict[Name, list[Failure]] = defaultdict(list)
    for failure in result.failures:
        failures[failure.object].append(failure)
    # An object that was deleted and made again under its name is one test case.
    objects = {each.object: each for each in result.objects}
    for name in sorted(objects.keys() | failures.keys()):
        case = _add(suite, "testcase", classname=name.kind, name=str(name))
        if name in failures:
            first = failures[name][0]
            lines = [line for failure in failures[name] for line in _particulars(failure)]
            _add(case, "failure", *lines, type=first.problem, message=first.detail)
        elif (checked := objects[name]).standing is not Standing.PASSED:
            _add(case, "skipped", message=checked.note or _SKIPPED[checked.standing])
        elif checked.note:
            _add(case, "system-out", checked.note)

    run = _add(suite, "testcase", classname=_SUITE, name="The run", time=str(result.seconds))
    if result.outcome not in (Outcome.SOUND, Outcome.BROKEN):
        tag = "failure" if result.outcome is Outcome.COMMAND_FAILED else "error"
        _add(run, tag, result.summary, type=result.outcome, message=result.summary)
    _add(run, "system-out", result.summary, *result.notes)

    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    totals = {name: str(len(suite.findall(path))) for name, path in counted.items()} | {"time": str(result.seconds)}
    suite.attrib |= totals
    root = Element("testsuites", {name: total for name, total in totals.items() if name != "skipped"})
    root.append(suite)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _add(parent: Element, tag: str, *lines: str, **attributes: str) -> Element:
    """XML cannot hold most control characters even as references. None of those is printable."""
    element = SubElement(parent, tag, {name: printable(value, _LONGEST_LINE) for name, value in attributes.items()})
    element.text = "\n".join(printable(line, _LONGEST_LINE) for line in lines) or None
    return element
