"""Finds the object that was asked about, has it investigated, prints the answer and chooses the exit status."""

import asyncio
from difflib import get_close_matches
from typing import NamedTuple

from exporter.cli.dumps import read_dump
from exporter.cli.output import as_json, print_lines, warn
from exporter.cli.why.answer import Answer, answer_for, answer_for_absent, as_text
from exporter.cli.why.case import Case
from exporter.cli.why.causes import causes_of
from exporter.cli.why.causes.cause import listed
from exporter.cli.why.causes.history import History
from exporter.cli.why.gather.daemon import Daemon
from exporter.cli.why.gather.investigation import Investigation
from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.gather.tree import DEPLOYMENT
from exporter.cli.why.kinds import Kinds
from exporter.cli.why.objects import Obj, key_of
from exporter.cli.why.sources import Query, Source, Unavailable, named
from exporter.cli.why.sources.cluster import ClusterSource
from exporter.cli.why.sources.dump import DumpSource
from exporter.common import logs
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.credentials import Credentials
from exporter.kube.model import Resource
from exporter.operators.workloads import WORKLOAD_KINDS
from exporter.state.judge import Judge

# Exit statuses.
TROUBLE = 1
ABSENT = 3


class Question(NamedTuple):
    """What was asked, as it was typed."""

    kind: str
    name: str
    # Empty, for a dump, if it was not given.
    namespace: str
    watch_seconds: float = 0.0
    daemon: Daemon | None = None


def ask_cluster(credentials: Credentials, timeout: float, question: Question, config: Config, judge: Judge) -> Answer:
    async def ask() -> Answer:
        clock = ServerClock()
        async with ApiClient(credentials, clock) as client:
            source = ClusterSource(client, clock, timeout, question.watch_seconds)
            return await answer(source, question, config, judge)

    logs.configure("error", "logfmt")
    return asyncio.run(ask())


def ask_dump(paths: list[str], at: float | None, question: Question, config: Config, judge: Judge) -> Answer:
    logs.configure("error", "logfmt")
    with read_dump(paths, at=at) as dump:
        for problem in dump.problem_lines():
            warn(problem)
        if not dump.kinds():
            raise UserError("the dump holds no objects")
        return asyncio.run(answer(DumpSource(dump), question, config, judge))


def print_answer(found: Answer, output: str, *, in_full: bool) -> int:
    print_lines([as_json(found)] if output == "json" else as_text(found, in_full=in_full))
    return TROUBLE if found.causes else 0 if found.exists else ABSENT


async def answer(source: Source, question: Question, config: Config, judge: Judge) -> Answer:
    try:
        reader = Reader(source, Kinds(await source.kinds()), question.watch_seconds)
    except Unavailable as error:
        raise UserError(f"cannot read the cluster's kinds: {error}") from None
    resource = await reader.described(reader.kinds.resolve(question.kind))
    namespace = question.namespace or await _only_namespace(reader, resource, question.name)
    namespace = namespace if resource.namespaced else ""
    wanted = Obj(resource, {"metadata": {"namespace": namespace, "name": question.name}})
    investigation = Investigation(reader, config, judge)
    if subject := await _find(reader, wanted):
        case = await investigation.of(subject)
    elif wanted.kind in WORKLOAD_KINDS and (deleted := await investigation.of_operator(wanted)):
        case = deleted
    else:
        reader.gaps.clear()
        hint, history = await asyncio.gather(_hint(reader, resource, wanted), _history(reader, question, wanted))
        return answer_for_absent(wanted, hint, list(history.lines(source.now())), reader.gaps)
    history = await _history(reader, question, case.subject, case)
    return answer_for(case, causes_of(case, history), history, reader.gaps)


async def _history(reader: Reader, question: Question, subject: Obj, case: Case | None = None) -> History:
    history, is_operator = History(), bool(case and case.operated)
    if question.daemon is None:
        return history
    operator = str(case.operator) if case and case.operator else None
    try:
        if not is_operator:
            timeline = await question.daemon.timeline(subject)
            history, operator = History(timeline.findings, timeline.entries), timeline.operator or operator
        if operator and case:
            wider = await question.daemon.findings_of(operator)
            history.findings += [each for each in wider if is_operator or not (each.name or each.ended)]
    except Unavailable as error:
        reader.note("History", "what the exporter remembers", error)
    return history


async def _only_namespace(reader: Reader, resource: Resource, name: str) -> str:
    """A dump has no default namespace."""
    found = (await reader.select("", Query(resource, fields=named(name), metadata_only=True))).objects
    if len(found) > 1:
        namespaces = listed(sorted(each.namespace for each in found))
        raise UserError(printable(f"{found[0]} is in {namespaces}: pass -n", 600))
    return found[0].namespace if found else ""


async def _find(reader: Reader, wanted: Obj) -> Obj | None:
    try:
        found = await reader.source.get(wanted.resource, wanted.namespace, wanted.name)
    except Unavailable as error:
        raise UserError(printable(f"cannot read {wanted.full_name}: {error}", 600)) from None
    if found is None and wanted.kind == DEPLOYMENT:
        # Alerts know an operator's name and not its kind, and call each a Deployment.
        others = [each for each in reader.kinds.by_key.values() if key_of(each) in WORKLOAD_KINDS[1:]]
        listings = await asyncio.gather(*(reader.get("", each, wanted.namespace, wanted.name) for each in others))
        found = next((obj for listing in listings for obj in listing.objects), None)
    return found


async def _hint(reader: Reader, resource: Resource, wanted: Obj) -> str:
    elsewhere, beside = await asyncio.gather(
        reader.select("", Query(resource, fields=named(wanted.name), metadata_only=True, limit=100)),
        reader.select("", Query(resource, wanted.namespace, metadata_only=True, limit=500)),
    )
    if namespaces := sorted(each.namespace for each in elsewhere.objects):
        return f". There is one of that name in {listed(namespaces)}: pass -n"
    similar = get_close_matches(wanted.name, [each.name for each in beside.objects], n=1, cutoff=0.75)
    return f". Did you mean {similar[0]}?" if similar else ""
