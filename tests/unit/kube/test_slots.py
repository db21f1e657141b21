import asyncio

from exporter.kube.slots import HEALTHY_SLOTS, RETRY_SLOTS, ListSlots


async def holders(slots, *, retrying, keep):
    """How many of 30 lists that never end get a slot."""
    entered = []

    async def hang():
        async with slots.hold(retrying) as keep_slot:
            entered.append(asyncio.current_task())
            if keep:
                keep_slot()
            await asyncio.Event().wait()

    tasks = [asyncio.create_task(hang()) for _ in range(30)]
    for _ in range(200):
        await asyncio.sleep(0)
    count = len(entered)
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    return count


async def test_lists_that_deliver_are_bounded_and_broken_kinds_queue_apart():
    slots = ListSlots(patience=0)
    both = await asyncio.gather(holders(slots, retrying=True, keep=True), holders(slots, retrying=False, keep=True))
    assert both == [RETRY_SLOTS, HEALTHY_SLOTS]


async def test_a_hanging_list_passes_its_slot_on_exactly_once():
    slots = ListSlots(patience=0)
    assert await holders(slots, retrying=False, keep=False) == 30
    assert await holders(slots, retrying=False, keep=True) == HEALTHY_SLOTS
