"""The readers that the exporter is compared with: `python readers.py NAME KUBECONFIG PATH VERSION`.

Each watches PATH from VERSION, does nothing with an event, and prints how many it has had when it gets SIGUSR1.
"""

import asyncio
import json
import signal
import ssl
import sys
from pathlib import Path

import aiohttp
import msgspec
import uvloop

events = 0


class Metadata(msgspec.Struct, rename="camel", gc=False):
    name: str
    namespace: str
    uid: str
    resource_version: str
    generation: int
    managed_fields: msgspec.Raw


class Object(msgspec.Struct, gc=False):
    metadata: Metadata
    spec: msgspec.Raw
    status: msgspec.Raw


class Event(msgspec.Struct, gc=False):
    type: str
    object: Object


async def floor(kubeconfig, path, version, gather=None):
    global events
    config = json.loads(Path(kubeconfig).read_text())
    cluster, token = config["clusters"][0]["cluster"], config["users"][0]["user"]["token"]
    decode = msgspec.json.Decoder(Event).decode
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, report)
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=None), raise_for_status=True) as session,
        session.get(
            cluster["server"] + path,
            params={"watch": "true", "resourceVersion": version},
            headers={"Authorization": f"Bearer {token}"},
            ssl=ssl.create_default_context(cafile=cluster["certificate-authority"]),
        ) as response,
    ):
        read, rest = gather(response) if gather else response.content.readany, b""
        report()
        while chunk := await read():
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                events += decode(line).type == "MODIFIED"


def gathering(response):
    from exporter.kube.chunks import ChunkReader
    from exporter.kube.timings import DEFAULT_TIMINGS

    return ChunkReader(response, DEFAULT_TIMINGS.gather).read


def official(kubeconfig, path, version):
    global events
    from kubernetes import client, config, watch

    api = client.CustomObjectsApi(config.new_client_from_config(kubeconfig))
    signal.signal(signal.SIGUSR1, lambda *_: report())
    report()
    for event in watch.Watch().stream(api.list_cluster_custom_object, *path.split("/")[2:], resource_version=version):
        events += event["type"] == "MODIFIED"


def report():
    print(f"events {events}", flush=True)


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    if name == "official":
        official(*arguments)
    else:
        uvloop.run(floor(*arguments, gather={"floor": None, "gathering": gathering}[name]))
