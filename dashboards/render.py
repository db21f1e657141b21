"""`python -m dashboards.render` rewrites the JSON files beside it."""

from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from dashboards import fleet, one_object, one_operator

HERE = Path(__file__).parent


def render() -> dict[Path, str]:
    pages = {"fleet": fleet.build(), "operator": one_operator.build(), "object": one_object.build()}
    encoder = JSONEncoder(sort_keys=True, indent=2)
    return {HERE / f"{name}.json": encoder.encode(page) + "\n" for name, page in pages.items()}


if __name__ == "__main__":
    for path, text in render().items():
        path.write_text(text, encoding="utf-8")
