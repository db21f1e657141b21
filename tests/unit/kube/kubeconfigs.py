"""Kubeconfigs for tests that send no request to an API server."""

import asyncio

import yaml

SECRET = "s3cret-marker"
SERVER = "https://127.0.0.1:1"


def config(user=None, name="main", **cluster):
    return {
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": {"server": SERVER, "insecure-skip-tls-verify": True} | cluster}],
        "users": [{"name": name, "user": user or {"token": SECRET}}],
    }


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else yaml.safe_dump(content).encode())
    return str(path)


async def authorization(credentials):
    return dict((await credentials.current()).headers).get("Authorization")


async def authorization_after_any_reload(credentials):
    """A reload that is due runs in the background, while the old credentials are still handed out."""
    await credentials.current()
    await asyncio.gather(*(task for task in asyncio.all_tasks() if task.get_name() == "credentials"))
    return await authorization(credentials)
