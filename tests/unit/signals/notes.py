from exporter.history.notebook import Notebook


def carry_notes(before, after):
    """Hands what one rig's signals have learnt to another that has listed the same objects, as a store would."""
    after.now = before.now
    topics = Notebook(before.assembly.index, ()).changes(before.now, (), everything=True)
    notebook = Notebook(after.assembly.index, ())
    notebook.load({topic: body for topic, body in topics.items() if body}, before.now)
    notebook.recall(after.now)
