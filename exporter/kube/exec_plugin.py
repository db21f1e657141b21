"""Runs a kubeconfig's exec plugin. The official client's runner can be neither timed out nor stopped."""

import asyncio
import base64
import logging
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE, Process
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from exporter.common.bugs import log_once
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.kube.failures import Failure, Reason
from exporter.kube.kubeconfig import Cluster, ExecConfig

log = logging.getLogger(__name__)

MAX_OUTPUT_BYTES = 1 << 20
_WAIT_AFTER_KILL_SECONDS = 0.5
_LOG_IN_FIRST = "if it wants a login, log in first by running kubectl in a terminal"


class ExecCredentialStatus(Struct, rename="camel"):
    """The credentials that an exec plugin issues: a token or a client certificate, and when they expire."""

    token: str | None = None
    client_certificate_data: str | None = None
    client_key_data: str | None = None
    expiration_timestamp: datetime | None = None


class _ExecCredential(Struct):
    """The JSON document that an exec plugin prints."""

    status: ExecCredentialStatus


class Terminal(Struct, frozen=True):
    """Which of standard input and standard error are a terminal that a plugin may use. By default, neither."""

    stdin: bool = False
    stderr: bool = False

    @classmethod
    def of_this_process(cls) -> Self:
        return cls(os.isatty(0), os.isatty(2))

    @property
    def is_attended(self) -> bool:
        """Whether somebody is there to answer a prompt, or to follow a link that a plugin prints."""
        return self.stdin or self.stderr


def check_plugin(plugin: ExecConfig, terminal: Terminal) -> None:
    if plugin.interactive_mode == "Always" and not terminal.stdin:
        raise UserError(
            "its exec plugin needs a terminal (interactiveMode: Always): "
            "set interactiveMode to IfAvailable, and log in first with kubectl"
        )


async def run_plugin(plugin: ExecConfig, cluster: Cluster, timeout: float, terminal: Terminal) -> ExecCredentialStatus:
    """On a terminal there is no timeout, because a person logs in at their own pace and can press Ctrl-C."""
    try:
        async with asyncio.timeout(None if terminal.is_attended else timeout):
            output = await _run_for_output(plugin, cluster, terminal)
        issued = msgspec.json.decode(output, type=_ExecCredential).status
    except TimeoutError:
        raise _failure(plugin, f"gave no answer in {timeout:g} s; {_LOG_IN_FIRST}") from None
    except OSError as error:
        hint = f". {printable(' '.join(plugin.install_hint.split()))}" if plugin.install_hint else ""
        raise _failure(plugin, f"cannot be run: {error.strerror}{hint}") from None
    except (ValueError, RecursionError):
        raise _failure(plugin, "did not print an ExecCredential") from None
    if not issued.token and not (issued.client_certificate_data and issued.client_key_data):
        raise _failure(plugin, "gave neither a token nor a certificate with its key")
    return issued


async def _run_for_output(plugin: ExecConfig, cluster: Cluster, terminal: Terminal) -> bytes:
    variables = {variable.name: variable.value or "" for variable in plugin.env or ()}
    interactive = terminal.stdin and plugin.interactive_mode != "Never"
    process = await asyncio.create_subprocess_exec(
        plugin.command,
        *(argument or "" for argument in plugin.args or ()),
        env={**os.environ, **variables, "KUBERNETES_EXEC_INFO": _exec_info(plugin, cluster, interactive)},
        stdin=None if interactive else DEVNULL,
        stdout=PIPE,
        # A plugin's messages may hold secrets, so they go to a person but into no daemon's or pipeline's log.
        stderr=None if terminal.is_attended else DEVNULL,
        # A session of its own lets its children be killed with it, but would cut it off from the terminal.
        start_new_session=not terminal.is_attended,
    )
    assert process.stdout is not None
    try:
        output = b""
        while chunk := await process.stdout.read(MAX_OUTPUT_BYTES):
            output += chunk
            if len(output) > MAX_OUTPUT_BYTES:
                raise _failure(plugin, "printed more than 1 MiB")
        if status := await process.wait():
            advice = "" if terminal.is_attended else f"; {_LOG_IN_FIRST}, which also shows the plugin's message"
            raise _failure(plugin, f"exited with status {status}{advice}")
    except BaseException:
        await _kill(
            process, shares_terminal=terminal.is_attended
        )  # Also when the timeout or the exporter's exit cancels this task.
        raise
    return output


async def _kill(process: Process, *, shares_terminal: bool = False) -> None:
    try:
        if shares_terminal:
            process.terminate()  # It may have turned the terminal's echo off, and needs the chance to restore it.
        else:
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


def _exec_info(plugin: ExecConfig, cluster: Cluster, interactive: bool) -> str:
    """The value of KUBERNETES_EXEC_INFO: the ExecCredential request that client-go would pass to the plugin."""
    spec: dict[str, Any] = {"interactive": interactive}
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
