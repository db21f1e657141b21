"""Runs a kubeconfig's exec plugin. The official client's runner can be neither timed out nor stopped."""

import asyncio
import base64
import logging
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from exporter.common.bugs import log_once
from exporter.kube.failures import Failure, Reason
from exporter.kube.kubeconfig import Cluster, ExecConfig

log = logging.getLogger(__name__)

MAX_OUTPUT_BYTES = 1 << 20
_WAIT_AFTER_KILL_SECONDS = 0.5


class ExecCredentialStatus(Struct, rename="camel"):
    """The credentials that an exec plugin issues: a token or a client certificate, and when they expire."""

    token: str | None = None
    client_certificate_data: str | None = None
    client_key_data: str | None = None
    expiration_timestamp: datetime | None = None


class _ExecCredential(Struct):
    """The JSON document that an exec plugin prints."""

    status: ExecCredentialStatus


async def run_plugin(plugin: ExecConfig, cluster: Cluster, timeout: float) -> ExecCredentialStatus:
    try:
        async with asyncio.timeout(timeout):
            output = await _run_for_output(plugin, cluster)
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


async def _run_for_output(plugin: ExecConfig, cluster: Cluster) -> bytes:
    variables = {variable.name: variable.value for variable in plugin.env or ()}
    process = await asyncio.create_subprocess_exec(
        plugin.command,
        *plugin.args or (),
        env={**os.environ, **variables, "KUBERNETES_EXEC_INFO": _exec_info(plugin, cluster)},
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=DEVNULL,  # A plugin's error messages may hold secrets.
        start_new_session=True,  # A process group of its own, so that its children can be killed with it.
    )
    assert process.stdout is not None
    try:
        output = b""
        while chunk := await process.stdout.read(MAX_OUTPUT_BYTES):
            output += chunk
            if len(output) > MAX_OUTPUT_BYTES:
                raise _failure(plugin, "printed more than 1 MiB")
        if status := await process.wait():
            raise _failure(plugin, f"exited with status {status}; kubectl shows its message")
    except BaseException:
        await _kill(process)  # Also when the timeout or the exporter's exit cancels this task.
        raise
    return output


async def _kill(process: Process) -> None:
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except ProcessLookupError:
        pass  # The plugin and its children have exited already.
    except PermissionError as error:
        log_once(log, "Not allowed to kill the exec plugin, which may still be running", error, logging.WARNING)
    try:
        async with asyncio.timeout(_WAIT_AFTER_KILL_SECONDS):
            await process.communicate()
    except TimeoutError as error:
        log_once(log, "The exec plugin, or a process that it started, has not exited", error, logging.WARNING)


def _exec_info(plugin: ExecConfig, cluster: Cluster) -> str:
    """The value of KUBERNETES_EXEC_INFO: the ExecCredential request that client-go would pass to the plugin."""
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


def _failure(plugin: ExecConfig, what: str) -> Failure:
    return Failure(Reason.CREDENTIALS, f"the exec plugin {plugin.command!r} {what}")
