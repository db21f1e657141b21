"""Runs a kubeconfig's exec plugin. The official client's runner can be neither timed out nor stopped."""

import asyncio
import base64
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from exporter.kube.failures import Failure, Reason
from exporter.kube.kubeconfig import Cluster, Plugin

LONGEST_OUTPUT = 1 << 20
_REAPING_SECONDS = 0.5


class Issued(Struct, rename="camel"):
    token: str | None = None
    client_certificate_data: str | None = None
    client_key_data: str | None = None
    expiration_timestamp: datetime | None = None


class _ExecCredential(Struct):
    status: Issued


async def run_plugin(plugin: Plugin, cluster: Cluster, timeout: float) -> Issued:
    try:
        async with asyncio.timeout(timeout):
            output = await _output(plugin, cluster)
        issued = msgspec.json.decode(output, type=_ExecCredential).status
    except TimeoutError:
        raise _failure(plugin, f"gave no answer in {timeout:g} s") from None
    except OSError as error:
        raise _failure(plugin, f"cannot be run: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise _failure(plugin, "did not print an ExecCredential") from None
    if not issued.token and not (issued.client_certificate_data and issued.client_key_data):
        raise _failure(plugin, "gave neither a token nor a certificate with its key")
    return issued


async def _output(plugin: Plugin, cluster: Cluster) -> bytes:
    variables = {variable.name: variable.value for variable in plugin.env or ()}
    process = await asyncio.create_subprocess_exec(
        plugin.command,
        *plugin.args or (),
        env={**os.environ, **variables, "KUBERNETES_EXEC_INFO": _request(plugin, cluster)},
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=DEVNULL,  # It may hold secrets.
        start_new_session=True,  # So that whatever it starts can be ended with it.
    )
    assert process.stdout is not None
    try:
        output = b""
        while chunk := await process.stdout.read(LONGEST_OUTPUT):
            output += chunk
            if len(output) > LONGEST_OUTPUT:
                raise _failure(plugin, "printed more than 1 MiB")
        if status := await process.wait():
            raise _failure(plugin, f"exited with status {status}; kubectl shows its message")
    except BaseException:
        await _end(process)
        raise
    return output


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    with suppress(TimeoutError):
        async with asyncio.timeout(_REAPING_SECONDS):
            await process.communicate()


def _request(plugin: Plugin, cluster: Cluster) -> str:
    spec: dict[str, Any] = {"interactive": False}
    if plugin.provide_cluster_info:
        authority = cluster.certificate_authority_data
        if not authority and cluster.certificate_authority:
            authority = base64.b64encode(Path(cluster.certificate_authority).read_bytes()).decode()
        described = msgspec.structs.replace(
            cluster, certificate_authority=None, certificate_authority_data=authority, extensions=None
        )
        spec["cluster"] = {**msgspec.to_builtins(described), "config": cluster.plugin_config}
    return msgspec.json.encode({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec}).decode()


def _failure(plugin: Plugin, what: str) -> Failure:
    return Failure(Reason.CREDENTIALS, f"the exec plugin {plugin.command!r} {what}")
