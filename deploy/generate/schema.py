"""The chart's values schema. A mistake then stops `helm install`, not the Pod."""

from typing import Any

from msgspec import inspect

from deploy.generate.rules import alert_names, threshold_sorts
from exporter.common import logs
from exporter.config import Config
from exporter.config.model import Severity

Schema = dict[str, Any]


def _closed(*required: str, **properties: Schema) -> Schema:
    schema = {"type": "object", "additionalProperties": False, "properties": properties}
    return schema | ({"required": list(required)} if required else {})


def needed_defaults(values: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The values that the templates cannot do without: all but the lists and free maps, which null empties."""
    return {
        key: needed_defaults(value, schema["properties"][key]) if isinstance(value, dict) else value
        for key, value in values.items()
        if not isinstance(value, dict | list) or (value and "properties" in schema["properties"][key])
    }


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^({pattern})$"}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _map(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


_WORD = "[a-z0-9]([a-z0-9-]*[a-z0-9])?"
_GROUP = rf"{_WORD}(\.{_WORD})+"
_SWITCH = {"type": "boolean"}
_AUTO = {"enum": ["auto", True, False, "true", "false"]}
_COUNT = {"type": "integer", "minimum": 0}
_TEXT = {"type": "string"}
_NAME = _text(rf"{_WORD}(\.{_WORD})*")
_NAME_OR_NONE = _text(rf"|{_WORD}(\.{_WORD})*")
_LABELS = _map({"type": ["string", "number", "boolean", "null"]})
_BASE_URL = _text(r"""(https?://[^\s"'{}\\?#]+)?""")
_DURATION = "([0-9]+(ms|[wdhms]))+"
# Passed on as it is, for the API server to check.
_OBJECT = {"type": "object"}
_OBJECTS = _list(_OBJECT)

# `--set` gives text for a fraction. A pattern applies only to text, and a minimum only to a number.
_THRESHOLDS = {
    "time": {"type": ["string", "integer"], "pattern": "^([1-9][0-9]*|([0-9]+[wdhms])+)$", "minimum": 0},
    "count": _COUNT,
    "number": {"type": ["number", "string"], "pattern": r"^[0-9]*\.?[0-9]+$", "minimum": 0},
}


def values_schema() -> Schema:
    shard = _closed(
        "name",
        "groups",
        name=_text(_WORD) | {"maxLength": 30},
        groups=_list(_text(_GROUP)) | {"minItems": 1},
        replicas=_COUNT,
        resources=_OBJECT,
    )
    values = _closed(
        image=_closed(
            repository=_text(r"([^\s@/]+/)*[^\s@/:]+"),
            tag={"type": ["string", "integer"]},
            digest=_text("|sha256:[0-9a-f]{64}"),
            pullPolicy={"enum": ["Always", "IfNotPresent", "Never"]},
            pullSecrets=_list(_NAME),
        ),
        log=_closed(level={"enum": list(logs.LEVELS)}, format={"enum": list(logs.FORMATS)}),
        # The roles could not follow these.
        extraArgs=_list(_TEXT | {"not": _text(r"--(namespaces|include|exclude|config\.file)(=.*)?")}),
        replicas=_COUNT,
        shards=_list(shard),
        storage=_closed(
            retentionTime=_text("([0-9]+[wdhms])+"),
            retentionSize=_text("[1-9][0-9]*[MG](i|i?B)"),
            claim=_closed(
                enabled=_SWITCH, size=_text("[1-9][0-9]*[MGT]i?"), storageClass=_NAME_OR_NONE, annotations=_LABELS
            ),
        ),
        rbac=_closed(
            create=_SWITCH,
            lookup=_AUTO,
            popular=_AUTO,
            view=_SWITCH,
            everything=_SWITCH,
            resources=_list(_text(rf"{_WORD}\.{_GROUP}")),
            # The template refuses a partial wildcard, and says how to expand it.
            groups=_list(_text(rf"(\*\.)?{_GROUP}")),
            plurals=_map(_text(_WORD)),
        ),
        serviceAccount=_closed(create=_SWITCH, name=_NAME_OR_NONE, annotations=_LABELS),
        web=_closed(tlsSecret=_NAME_OR_NONE, basicAuthUsers=_map(_text(r"\$2[aby]\$[0-9]{2}\$[./A-Za-z0-9]{53}"))),
        service=_closed(annotations=_LABELS),
        audit=_closed(
            enabled=_SWITCH,
            tokenSecret=_NAME_OR_NONE,
            tlsSecret=_NAME_OR_NONE,
            fanOut=_SWITCH,
            service=_closed(
                type={"enum": ["ClusterIP", "NodePort", "LoadBalancer"]}, clusterIP=_TEXT, annotations=_LABELS
            ),
        ),
        prometheusRelease=_NAME_OR_NONE,
        serviceMonitor=_closed(
            enabled=_AUTO,
            labels=_LABELS,
            interval=_text(_DURATION),
            scrapeTimeout=_text(f"|{_DURATION}"),
            basicAuthSecret=_NAME_OR_NONE,
            tlsConfig=_OBJECT,
            relabelings=_OBJECTS,
            metricRelabelings=_OBJECTS,
        ),
        prometheusRule=_closed(
            enabled=_AUTO,
            labels=_LABELS,
            alertLabels=_LABELS,
            objectFaultSeverity={"enum": ["info", "warning"]},
            severities=_map({"enum": list(Severity)}) | {"propertyNames": {"enum": alert_names()}},
            disabled=_list({"enum": alert_names()}),
            thresholds=_closed(**{name: _THRESHOLDS[sort] for name, sort in threshold_sorts().items()}),
            pageBase=_BASE_URL,
            grafanaBase=_BASE_URL,
            runbookBase=_text(r"""(https?://[^\s"'{}\\]+)?"""),
        ),
        dashboards=_closed(enabled=_SWITCH, namespace=_NAME_OR_NONE, labels=_LABELS, annotations=_LABELS),
        networkPolicy=_closed(enabled=_SWITCH, metricsFrom=_OBJECTS, auditFrom=_OBJECTS, egress=_OBJECTS),
    )
    values["properties"] |= {
        "config": _setting(inspect.type_info(Config)),
        **dict.fromkeys(("resources", "podSecurityContext", "securityContext", "affinity"), _OBJECT),
        **dict.fromkeys(("commonLabels", "podLabels", "podAnnotations", "nodeSelector"), _LABELS),
        **dict.fromkeys(("tolerations", "topologySpreadConstraints"), _OBJECTS),
        "priorityClassName": _NAME_OR_NONE,
        # What a parent chart passes down.
        "global": _OBJECT,
        "enabled": _SWITCH,
    }
    return {"$schema": "http://json-schema.org/draft-07/schema#", **values}


def _setting(expected: inspect.Type) -> Schema:
    """The config file's keys and shapes, as loosely as exporter/validation.py reads them. It checks the rest."""
    match expected:
        case inspect.StructType(fields=fields):
            required = [field.encode_name for field in fields if field.required]
            keys = {field.encode_name: _setting(field.type) for field in fields}
            return _closed(*required, **keys) | {"type": ["object", "null"]}
        case inspect.VarTupleType(item_type=item) | inspect.FrozenSetType(item_type=item):
            one_word = [] if isinstance(item, inspect.StructType) else ["string"]
            return {"type": ["array", "null", *one_word], "items": _setting(item)}
        case inspect.UnionType(types=(only, inspect.NoneType())):
            return _setting(only)
        case inspect.StrType(pattern=pattern):
            return {"type": ["string", "integer", "null"]} | (
                {"pattern": pattern.replace(r"\Z", "$")} if pattern else {}
            )
        case inspect.BoolType():
            # Not text: to a template, "false" is true, and would grant Secrets.
            return {"type": ["boolean", "null"]}
    return {}
