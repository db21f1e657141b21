import json

from exporter.kube.crds import resource_of
from exporter.kube.events import decode_item

ESTABLISHED = [{"type": "Established", "status": "True", "message": "accepted"}]


def read(*versions, conditions=ESTABLISHED):
    status = {"conditions": conditions, "acceptedNames": {"kind": "Widget", "plural": "widgets"}}
    spec = {"group": "a.test", "scope": "Cluster", "versions": versions}
    crd = {"metadata": {"name": "widgets.a.test"}, "spec": spec, "status": status}
    return resource_of(decode_item(json.dumps(crd).encode()))


def version(name, served=True, storage=False, **more):
    return {"name": name, "served": served, "storage": storage, **more}


def test_the_storage_version_is_chosen_where_it_is_served():
    assert read(version("v1"), version("v2", storage=True)).version == "v2"
    assert read(version("v1", served=False, storage=True), version("v2")).version == "v2"
    assert read(version("v1", served=False, storage=True)) is None


def test_a_crd_counts_once_it_is_established():
    assert read(version("v1"), conditions=None) is None
    assert read(version("v1"), conditions=[{"type": "Established", "status": "False"}]) is None


def test_the_status_subresource_is_that_of_the_chosen_version():
    with_status = version("v1", subresources={"status": {}})
    assert read(with_status).status_subresource
    assert not read(with_status, version("v2", storage=True, subresources={"scale": {}})).status_subresource


def test_maps_are_found_in_objects_lists_and_other_maps():
    def fields(**properties):
        return {"type": "object", "properties": properties}

    limits = {"additionalProperties": fields(zones={"additionalProperties": {"type": "string"}})}
    spec = fields(
        nodes={"additionalProperties": True},
        pools={"items": fields(limits=limits)},
        closed={"additionalProperties": False},
        free={"x-kubernetes-preserve-unknown-fields": True},
    )
    found = read(version("v1", schema={"openAPIV3Schema": fields(spec=spec)})).map_fields
    assert found == {"spec.nodes", "spec.pools[].limits", "spec.pools[].limits.*.zones"}


def test_printer_columns_are_kept_if_they_show_the_status_and_are_bounded():
    def columns(*paths):
        listed = [{"name": "State", "type": "string", "jsonPath": path} for path in paths]
        return read(version("v1", additionalPrinterColumns=listed)).columns

    assert read(version("v1")).columns == ()
    assert columns(".spec.size", ".status.mood", ".status." + "x" * 200) == (("State", ".status.mood"),)
    assert len(columns(*[".status.mood"] * 100)) == 16


def test_a_status_has_fields_unless_its_schema_leaves_room_for_none():
    def has_fields(**root):
        return read(version("v1", schema={"openAPIV3Schema": root})).status_has_fields

    free = {"x-kubernetes-preserve-unknown-fields": True}
    assert has_fields(**free)
    assert has_fields(properties={"status": free})
    assert has_fields(properties={"status": {"properties": {"phase": {"type": "string"}}}})
    assert not has_fields(properties={"status": {"type": "object"}})
    assert not has_fields(properties={"spec": free})
