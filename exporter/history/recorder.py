"""All of the history that does no I/O: it watches the index and the findings, and says what the store should write."""

from exporter.assembly import Assembly
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.model import Standing
from exporter.history import cluster_identity
from exporter.history.batch import Batch, Saved
from exporter.history.circumstances import Circumstances
from exporter.history.deleters import Deleters
from exporter.history.finding_log import FindingLog
from exporter.history.notebook import Notebook
from exporter.history.timelines import TimelineRecorder
from exporter.objects.dispatch import name_of
from exporter.objects.records import Record
from exporter.signals.support.metrics import OBJECT

_UPKEEP_EVERY = 60.0
_PART_OF_A_FAULT = (Standing.FAULT, Standing.COVERED)


class Recorder:
    """Gathers findings, timelines and notes into batches, and takes back what an earlier process saved."""

    def __init__(self, assembly: Assembly, evaluator: FindingEvaluator) -> None:
        self._index = index = assembly.index
        self._evaluator = evaluator
        deleters = Deleters()
        assembly.audit_feed.on_request.add(name_of(deleters), deleters.requested)
        self.timelines = TimelineRecorder(deleters, index.clock)
        self.notebook = Notebook(index, evaluator.memories())
        for observer in (deleters, self.timelines, self.notebook):
            index.attach(observer)
        self._findings = FindingLog(evaluator, index)
        self._circumstances = Circumstances(index)
        self._suspects: set[Record] = set()
        self._reviewed_at = self._upkeep_at = 0.0
        self._has_resumed = False

    def expect(self, saved: Saved, *, lists_began: bool = False) -> None:
        if saved.alive_at is not None and (not lists_began or self.notebook.can_load(saved.alive_at)):
            self.notebook.load(saved.notes, saved.alive_at)

    def believe(self, saved: Saved, watching_since: float) -> bool | None:
        """Takes the store's state over if it is this cluster's, and says whether it is. None if nothing tells yet."""
        is_same = cluster_identity.is_same_cluster(self._index, saved.witnesses)
        if is_same is False:
            self.notebook.disbelieve()
        elif is_same and not self._has_resumed:
            now = self._index.clock()
            self.notebook.recall(now)
            # The signals drop what the lists have shown to be over.
            self._index.tick()
            self._findings.resume(saved.recent_findings, now)
            if saved.alive_at is not None and saved.alive_at < watching_since:
                self._circumstances.note_gap(saved.alive_at, watching_since)
            # The last evaluation knew nothing of all this.
            self._evaluator.evaluate(ready=True)
        self._has_resumed |= is_same is not None
        return is_same

    def review(self) -> None:
        """Call it every second or so once the first lists are done, after any evaluation."""
        now, samples = self._index.clock(), self._evaluator.history
        self._circumstances.note_blindness(now)
        if samples.at == self._reviewed_at:
            return
        self._reviewed_at = samples.at
        self._findings.review(now)
        self._circumstances.note_rollouts(samples)
        self._suspects, explaining = set(), set()
        for found in self._evaluator.findings:
            labels = found.measurement.labels
            if "object_name" in labels and (record := self._index.find(*(labels[name] for name in OBJECT))):
                self._suspects.add(record)
                if found.standing in _PART_OF_A_FAULT:
                    explaining.add(record)
        self.timelines.follow(self._suspects, explaining, now)
        if self._has_resumed:
            self.notebook.recall(now)

    def take_batch(self, *, with_notes: bool, everything: bool = False) -> Batch:
        """What has changed since the last. `everything` is for a store that may lack some of what came before."""
        now = self._index.clock()
        if everything:
            self._findings.mark_all_unwritten()
        entries, explaining = self.timelines.take_changes()
        spans = self._circumstances.take_changes()
        batch = Batch(now, *self._findings.take_changes(), entries | spans, explaining | {key[0] for key in spans})
        if with_notes:
            batch.notes = self.notebook.changes(now, self._suspects, everything=everything)
        if everything or now - self._upkeep_at >= _UPKEEP_EVERY:
            self._upkeep_at, batch.followed = now, self.timelines.followed_subjects
            batch.witnesses = cluster_identity.witnesses(self._index) or None
        return batch
