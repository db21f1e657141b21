"""How a series names an operator."""

from exporter.operators.directory import Operator

OPERATOR = ("operator_namespace", "operator")


def operator_labels(operator: Operator | None) -> tuple[str, str]:
    return (operator.namespace, operator.name) if operator else ("", "")
