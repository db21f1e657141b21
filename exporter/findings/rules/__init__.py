"""The alerts. Each module here defines one, or some forms of one, as a tuple named `RULES` of `Rule`s."""

import importlib
import pkgutil
from functools import cache
from graphlib import TopologicalSorter

from exporter.findings.rule import GivesWay, Rule


@cache
def all_rules() -> tuple[Rule, ...]:
    """Every rule of every module here, each after the rules that it gives way to."""
    modules = (importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    rules: list[Rule] = [rule for module in modules for rule in module.RULES]
    earlier = {
        place: [n for n, other in enumerate(rules) if any(is_named(other, rival) for rival in rule.gives_way_to)]
        for place, rule in enumerate(rules)
    }
    return tuple(rules[place] for place in TopologicalSorter(earlier).static_order())


def is_named(rule: Rule, rival: GivesWay) -> bool:
    return rule.alert == rival.alert and rival.form in ("", rule.form)
