"""Traefik and oper8 as real processes, played once, with a test for each row. `make operators` adds Dask."""

import socket
from ipaddress import ip_address
from pathlib import Path

import pytest

from tests.lab.incidents.verdict import NO_ROW
from tests.lab.real import play, rows_of
from tests.lab.real.sockets import socket_addresses

ROWS = rows_of(["traefik", "oper8"])


@pytest.fixture(scope="module")
def verdicts():
    return play(ROWS.values(), print)


@pytest.mark.parametrize("name", ROWS)
def test_the_row_fires_what_it_should_and_nothing_else(name, verdicts):
    assert verdicts[name].problems == []


def test_nothing_fires_that_belongs_to_no_row(verdicts):
    assert verdicts[NO_ROW].problems == []


def test_the_pages_show_as_faults_just_what_fired(verdicts):
    assert verdicts[NO_ROW].disagreements == []


def test_a_socket_shows_while_it_is_open():
    with socket.create_server(("127.0.0.77", 0)):
        assert ip_address("127.0.0.77") in socket_addresses(Path("/proc/self"))
    assert ip_address("127.0.0.77") not in socket_addresses(Path("/proc/self"))


@pytest.mark.parametrize(
    ("table", "local", "remote", "addresses"),
    [
        ("tcp", "00000000:1F90", "00000000:0000", {"0.0.0.0"}),
        ("tcp6", f"{0:032}:1F90", f"{0:032}:0000", {"::"}),
        ("udp", "0100007F:9C40", "010200C0:0035", {"127.0.0.1", "192.0.2.1"}),
    ],
)
def test_a_socket_beyond_loopback_shows_and_one_of_another_process_does_not(table, local, remote, addresses, tmp_path):
    for directory in ("fd", "net"):
        (tmp_path / directory).mkdir()
    (tmp_path / "fd/3").symlink_to("socket:[41]")
    lines = ["heading", f"0: {local} {remote} 0A 0:0 0:0 0 0 0 41", f"1: 020200C0:0050 {remote} 0A 0:0 0:0 0 0 0 42"]
    (tmp_path / "net" / table).write_text("\n".join(lines))
    assert set(map(str, socket_addresses(tmp_path))) == addresses
