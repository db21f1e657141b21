"""Reads a dump of a cluster: folders, archives, files or standard input, of any size, in little memory.

    with read_dump(["must-gather.tar.gz"]) as dump:
        dump.time                                       # when it was taken, and how that is known
        dump.kinds()                                    # the group and kind of all that it holds
        dump.objects("apps", "Deployment", "shop")      # plain JSON values, each object once
        dump.objects("", "Event")                       # Events are objects like any other
        resources_of(dump)                              # what the daemon would know of each kind
        dump.problem_lines()                            # the files that are broken, for the user

`files` finds the files, `pieces` parses one, `contents` finds its objects, and `store` keeps them.
"""

from exporter.cli.dumps.contents import Object
from exporter.cli.dumps.kinds import item_of, resources_of
from exporter.cli.dumps.reader import read_dump
from exporter.cli.dumps.store import Dump
from exporter.cli.dumps.taken_at import DumpTime

__all__ = ["Dump", "DumpTime", "Object", "item_of", "read_dump", "resources_of"]
