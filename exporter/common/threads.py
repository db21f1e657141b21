"""Runs blocking calls off the event loop without delaying the exit, which waits for asyncio's own threads."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


async def in_daemon_thread(call: Callable[[], Result]) -> Result:
    """Like `asyncio.to_thread`, but the process may exit while `call` is still running."""
    answer: Future[Result] = Future()

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(call())
            except Exception as error:
                answer.set_exception(error)  # Raised again in the caller.

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(answer)
