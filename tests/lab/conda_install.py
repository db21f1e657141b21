"""Installs one package from conda-forge: `python conda_install.py SPEC PREFIX`."""

import asyncio
import os
import sys

import rattler


async def install(spec, prefix):
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(install(*sys.argv[1:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # The work is done: do not race rattler's native threads through interpreter shutdown.
