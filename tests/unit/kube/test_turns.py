import asyncio

from exporter.kube.turns import TURN_SECONDS, Turns


async def test_streams_with_backlogs_take_turns_and_the_loop_runs_between_any_two():
    turns, order = Turns(), []

    async def work(name):
        for _ in range(20):
            if turns.used_up:
                await turns.wait()
            order.append(name)
            turns.spend(TURN_SECONDS)

    async def probe():
        while True:
            order.append(" ")
            await asyncio.sleep(0)

    turns.spend(TURN_SECONDS)
    probing = asyncio.create_task(probe())
    await asyncio.gather(*map(work, "abc"))
    probing.cancel()
    assert "".join(order).split() == list("abc" * 20)
