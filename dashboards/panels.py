"""The three sorts of panel, and the page that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.models import common as options
from grafana_foundation_sdk.models import dashboard as models
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

TAG = "reconcile-exporter"
FULL, HALF, THIRD, SIXTH = 24, 12, 8, 4

_DATASOURCE = options.DataSourceRef(type_val="prometheus", uid="${datasource}")
# Grafana's rate window is four of these, which holds two samples at the usual scrape intervals.
_SHORTEST_STEP = "30s"
_EXPORTER = "http://localhost:9741"
# By the label of a cell, where it leads on the exporter's page. That takes an empty label in a query, not in a path.
_ON_THE_PAGE = {
    "operator": ("Read its findings", "/?operator={operator_namespace}/{operator}"),
    "kind": ("Read its findings", "/?kind={kind}.{group}"),
    "object_name": (
        "Read its timeline",
        "/objects?group={group}&kind={kind}&namespace={object_namespace}&name={object_name}",
    ),
}
_HEADINGS = {
    "alertname": "Alert",
    "group": "API group",
    "object_namespace": "Namespace",
    "object_name": "Object",
    "undone_manager": "Undoes",
}

Panel = stat.Panel | table.Panel | timeseries.Panel


@dataclass(frozen=True)
class Column:
    heading: str
    query: str
    unit: str = "short"
    # From this value on, the cell is coloured.
    bad_from: float | None = None
    colour: str = "orange"


@dataclass(frozen=True)
class Link:
    """Opens a dashboard with these labels of the row as its variables."""

    page: str
    labels: tuple[str, ...]

    def build(self) -> models.DashboardLink:
        row = [f"var-{label}={_in_row(label)}" for label in ("cluster", *self.labels)]
        query = "&".join(["${__url_time_range}", "${datasource:queryparam}", "${exporter:queryparam}", *row])
        return _placed(dashboard.DashboardLink(f"Open the {self.page}").url(f"/d/{TAG}-{self.page}?{query}"))


def heading(label: str) -> str:
    return _HEADINGS.get(label, label.replace("_", " ").capitalize())


def figure(title: str, description: str, query: str, *, colour: str | None = None) -> stat.Panel:
    """A count, which takes `colour` when it is not zero. Without data it is red: blind is not healthy."""
    missing = models.ValueMappingResult(text="No exporter", color="red")
    when_missing = models.DashboardSpecialValueMapOptions(match=models.SpecialValueMatch.NULL, result=missing)
    return (
        stat.Panel()
        .title(title)
        .description(description)
        .datasource(_DATASOURCE)
        .with_target(_query(0, query).instant())
        .unit("short")
        .no_value("No exporter")
        .mappings([models.SpecialValueMap(options=when_missing)])
        .thresholds(_steps("text", 1 if colour else None, colour))
        .graph_mode(options.BigValueGraphMode.NONE)
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .span(SIXTH)
        .height(4)
    )


def graph(
    title: str, description: str, unit: str, lines: Mapping[str, str], *, width: int = HALF, empty: str = "None"
) -> timeseries.Panel:
    """`lines` has a query for each legend. The legend is a table with the highest line first."""
    legend = (
        common.VizLegendOptions()
        .show_legend(True)
        .display_mode(options.LegendDisplayMode.TABLE)
        .placement(options.LegendPlacement.BOTTOM)
        .calcs(["lastNotNull", "max"])
        .sort_by("Last *")
        .sort_desc(True)
    )
    targets = [
        _query(number, query).range().interval(_SHORTEST_STEP).legend_format(f"{{{{cluster}}}} {name}")
        for number, (name, query) in enumerate(lines.items())
    ]
    return (
        timeseries.Panel()
        .title(title)
        .description(description)
        .datasource(_DATASOURCE)
        .targets([*targets])
        .unit(unit)
        .min(0)
        .no_value(empty)
        .legend(legend)
        .tooltip(common.VizTooltipOptions().mode(options.TooltipDisplayMode.MULTI).sort(options.SortOrder.DESCENDING))
        .span(width)
        .height(9)
    )


def listing(
    title: str,
    description: str,
    labels: str,
    columns: Sequence[Column],
    links: Mapping[str, Link],
    *,
    width: int = FULL,
    height: int = 8,
) -> table.Panel:
    """A row for each set of `labels`, sorted by the columns from left to right, highest first.

    It has no text for empty cells, since a link would pass that text on as the label's value.
    """
    names = labels.split(", ")
    # Grafana names a query's column after it only where there are several.
    values = [f"Value #{letter}" for letter in ascii_uppercase[: len(columns)]] if len(columns) > 1 else ["Value"]
    order = {"excludeByName": {"Time": True}, "indexByName": {name: n for n, name in enumerate([*names, *values])}}
    panel = (
        table.Panel()
        .title(title)
        .description(description)
        .datasource(_DATASOURCE)
        .targets([_query(n, column.query).instant().format(PromQueryFormat.TABLE) for n, column in enumerate(columns)])
        .with_transformation(models.DataTransformerConfig(id_val="merge", options={}))
        .with_transformation(models.DataTransformerConfig(id_val="organize", options=order))
        .sort_by([common.TableSortByFieldState().display_name(column.heading).desc(True) for column in columns])
        # Or an object named 007 would be shown, and linked to, as 7.
        .unit("string")
        .filterable(True)
        .min_width(90)
        .span(width)
        .height(height)
    )
    for name in names:
        onward = {"links": [links[name].build(), *_to_the_page(name, names)]} if name in links else {}
        panel.override_by_name(name, _properties({"displayName": heading(name), **onward}))
    for name, column in zip(values, columns, strict=True):
        panel.override_by_name(name, _properties(_look_of(column)))
    return panel


def page(
    name: str, description: str, variables: Mapping[str, str], sections: Mapping[str, Sequence[Panel]]
) -> models.Dashboard:
    """`variables` has, for each label that can be chosen, the series whose values are offered."""
    others = dashboard.DashboardLink("").type(models.DashboardLinkType.DASHBOARDS).tags([TAG])
    builder = (
        dashboard.Dashboard(f"Reconcile / {name.capitalize()}")
        .uid(f"{TAG}-{name}")
        .description(description)
        .tags([TAG])
        .time("now-3h", "now")
        .refresh("1m")
        .tooltip(models.DashboardCursorSync.CROSSHAIR)
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .with_variable(_variable("cluster", "reconcile_exporter_build_info"))
    )
    for label, series in variables.items():
        builder.with_variable(_variable(label, series))
    address = dashboard.TextBoxVariable("exporter").label("Exporter").default_value(_EXPORTER)
    builder.with_variable(address.description("Where your browser reaches the exporter's page, with no / at the end."))
    for title, panels in sections.items():
        builder.with_row(dashboard.Row(title))
        for panel in panels:
            builder.with_panel(panel)
    built = builder.build()
    built.links = [_placed(others.include_vars(True).keep_time(True)), _to_exporter("Findings", "/")]
    for number, placed in enumerate(built.panels or (), start=1):
        placed.id_val = number
    return built


def _placed(builder: dashboard.DashboardLink) -> models.DashboardLink:
    """The SDK gives every link a `placement`, and Grafana 12 shows above a dashboard only those that have none."""
    link = builder.build()
    link.placement = None  # type: ignore[assignment]
    return link


def _to_exporter(title: str, path: str) -> models.DashboardLink:
    return _placed(dashboard.DashboardLink(title).url("${exporter:raw}" + path).target_blank(True))


def _to_the_page(label: str, labels: Sequence[str]) -> list[models.DashboardLink]:
    if label not in _ON_THE_PAGE:
        return []
    title, path = _ON_THE_PAGE[label]
    return [_to_exporter(title, path.format_map({each: _in_row(each) for each in labels}))]


def _in_row(label: str) -> str:
    return f"${{__data.fields.{label}:percentencode}}"


def _variable(label: str, series: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(label)
        .label(heading(label))
        .datasource(_DATASOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(models.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(models.VariableSort.ALPHABETICAL_ASC)
        .include_all(True)
        # Unlike the list of all values, this matches where the label is absent.
        .all_value(".*")
        .current(models.VariableOption(text="All", value="$__all"))
    )


def _query(number: int, expression: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().ref_id(ascii_uppercase[number]).datasource(_DATASOURCE).expr(expression)


def _steps(base: str, bad_from: float | None, colour: str | None) -> dashboard.ThresholdsConfig:
    steps = [models.Threshold(color=base)]
    if bad_from is not None and colour is not None:
        steps.append(models.Threshold(value=bad_from, color=colour))
    return dashboard.ThresholdsConfig().mode(models.ThresholdsMode.ABSOLUTE).steps(steps)


def _look_of(column: Column) -> dict[str, object]:
    look: dict[str, object] = {"displayName": column.heading, "unit": column.unit}
    if column.bad_from is not None:
        look["thresholds"] = _steps("transparent", column.bad_from, column.colour).build()
        look["custom.cellOptions"] = options.TableColoredBackgroundCellOptions(
            mode=options.TableCellBackgroundDisplayMode.BASIC
        )
    return look


def _properties(values: Mapping[str, object]) -> list[models.DynamicConfigValue]:
    return [models.DynamicConfigValue(name, value) for name, value in values.items()]
