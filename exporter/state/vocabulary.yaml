# The words in which operators report state, read by vocabulary.py.
# Text is split at capitals, digits and punctuation and compared in lower case, so
# "in-progress" below stands for InProgress, IN_PROGRESS, inprogress and "in progress". The longest phrase wins.
# "not", "no" and "un-" negate a word: there is no need to list NotReady, Unhealthy or NoErrors.

# The words for each member of vocabulary.Meaning.
meanings:
  # Somebody has asked for nothing to happen.
  paused: >-
    paused pause suspended suspend suspension hibernated hibernating hibernation stopped halted frozen unmanaged
    sleeping asleep shutdown powered-off power-off shut-off on-hold
  # There is nothing to do, and that is fine.
  idle: >-
    idle passive detached inactive disabled deactivated standby dormant skipped ignored unused uninstalled superseded
    archived retired scaled-to-zero scale-to-zero scaled-down zero-replicas no-traffic not-required not-needed
    not-applicable not-enabled not-requested not-configured not-in-use not-used no-changes nothing-to-do no-op
    wait-for-first-consumer waiting-for-first-consumer pending-population idled parked dry-run externally-managed
    managed-externally nothing-to-apply not-referenced
  fault: >-
    fail fails failed failing failure failures error errors errored erred err fault faulty faulted fatal panic exception
    invalid illegal malformed misconfigured misconfiguration corrupt corrupted broken bad crash crashed crashing
    crash-loop back-off oom-killed killed dead lost degraded impaired stalled stuck blocked abort aborted denied
    rejected refused declined forbidden unauthorized unauthenticated unreachable unschedulable unrecoverable unsupported
    unable cannot can-not could-not couldnt timeout timed-out exceeded exhausted insufficient conflict conflicts
    conflicted conflicting mismatch incompatible inadmissible expired revoked missing not-found does-not-exist not-exist
    not-allowed not-permitted critical red offline disconnected outage problem problems violation violations terminal
    recoverable orphan orphaned unsuccessful cancelled canceled evicted rolled-back inconclusive unhealthy limit-reached
    already-exists hung disrupted interrupted preempted can-t couldn-t doesn-t-exist needs-attention action-required
    no-matching incorrect wrong unexpected fallback not-supported abnormal unresponsive malfunction unusable inaccessible
  # Short of the goal, with no word on why.
  unmet: stale out-of-sync out-of-date outdated drifted incomplete partial partially inconsistent
  # Whatever follows these is yet to happen: WaitingForReady.
  waiting: waiting wait waits awaiting pending queued enqueued requeued ready-to-start
  working: >-
    progressing progress in-progress in-process ongoing underway processing reconciling creating provisioning
    initializing initialising initiating initiated starting restarting booting bootstrapping launching preparing
    setting-up installing reinstalling uninstalling deploying redeploying releasing applying configuring reconfiguring
    updating upgrading downgrading patching modifying changing rolling rolling-out rolling-update rolling-restart
    rolling-upgrade rolling-back reverting scaling resizing expanding shrinking rebalancing migrating moving
    transferring restoring recovering repairing healing rebuilding building compiling generating issuing renewing
    rotating requesting validating verifying checking testing analyzing evaluating inspecting resolving fetching pulling
    downloading uploading importing exporting copying cloning loading unpacking syncing synchronizing refreshing
    registering enrolling joining connecting binding attaching detaching allocating assigning scheduling submitting
    activating enabling disabling deactivating resuming pausing suspending stopping shutting-down draining
    decommissioning deprovisioning deleting removing destroying terminating finalizing finalising cleaning completing
    finishing promoting demoting switching failing-over replacing recreating retrying planning executing backing-up
    cancelling canceling aborting converging stabilizing transitioning warming upgrade-started update-started
    install-started rollout-started reconcile-started reconciliation-started being-created being-updated being-upgraded
    being-restarted being-deleted adding adopting discovering seeding succeeding invalidating snapshotting scaling-up
    scaling-down upgrade-in-progress update-in-progress rollout-in-progress restart-in-progress realizing aggregating
    rendering propagating distributing programming establishing acquiring claiming mounting formatting
    rebooting reloading resetting reindexing resharding resyncing remediating converting extracting gathering
    waiting-for-plugin-operations
  # Healthy for a lasting object such as a database, but unfinished for a run-once object such as a backup.
  running: running active started serving streaming replicating listening watching monitoring
  # Healthy for a lasting object, and the end for a run-once object.
  done: succeeded success successful successfully succeed complete completed finished done passed
  good: >-
    ready ready-to-use available healthy ok okay green online live alive operational functional stable steady normal
    up-to-date current in-sync synced synchronized synchronised reconciled converged deployed installed applied
    provisioned established bound connected reachable programmed released published issued promoted valid satisfied
    fulfilled compliant enforced passing good as-expected in-use exists latest realized well-formed
  # A step on the way, which is the last step for some kinds.
  milestone: >-
    created initialized initialised accepted admitted approved scheduled submitted registered configured validated
    verified resolved resolved-refs assigned allocated attached updated upgraded processed generated loaded enabled
    activated launched joined imported restored stored rolled-out scaled provided propagated rendered mounted bootstrapped

# A phase with one of these words raises no alert, but keeps the object from being `converged`.
warning_words: warning warnings warn yellow amber orange

# The idle words that say that the whole object has nothing to do.
resting: idle dormant detached no-traffic scaled-to-zero scale-to-zero scaled-down zero-replicas
# The words for a pause or a rest that no fault is called by, unlike Stopped.
deliberate: deferred postponed paused suspended hibernated hibernating scaled-to-zero
# The fault words that are sure enough to outweigh a pause, or Ready=True from within a nested `health`.
severe: err error failed failure critical red crashed crash-loop back-off oom-killed
# Names of printer columns that show the object's state in a word.
phase_headings: phase state status health health-status

negations: not no non without never

# Words that have a meaning only as the whole phase: "Update" is work, but "UpdateComplete" is not.
whole_phase:
  working: >-
    new init initial submitted requested setup bootstrap install create update upgrade restart rollback reconcile
    recovery failover switchover scale scale-up scale-down scale-in scale-out initialization initialisation
    installation preparation
  good: up
  fault: down nok
# Conditions that turn true long before the object is ready, and so are no evidence of success.
early_conditions: initialized initialised scheduled launched registered submitted
# Steps of a rollout, as against work that a healthy object does all day.
rollout: >-
  creating created provisioning installing deploying updating updated upgrading rolling rolling-out rolling-update
  rolling-restart rolling-upgrade rolling-back restarting scaling-up scaling-down upgrade-in-progress
  update-in-progress rollout-in-progress restart-in-progress reconfiguring replacing

# Work that a healthy object may be at for its whole life.
routine: syncing synchronizing backing-up snapshotting checking
# Parts that an object does not do without. Any other part, such as a backup or metrics, may not be in use.
vital_parts: >-
  pod pods replica replicas replicaset deployment deployments stateful statefulset daemon daemonset workload workloads
  container containers instances member members node nodes worker workers machine machines plane infrastructure host
  component components dependency dependencies database server servers primary leader quorum storage
# Parts whose pause is a pause of the rollout.
rollout_parts: canary step update upgrade promotion

# Conditions that sum up the whole object.
summaries: ready ready-to-use available healthy succeeded up-to-date operational
# The summaries that, when true, cover every part too. Available does not: it is often true in mid-rollout.
conclusive: ready healthy succeeded up-to-date
# Flags that, when true, sum up a nested part and all that lies below it.
part_summaries: ready healthy enforced
# Conditions that block the whole object when false, but do not prove it ready when true.
prerequisites: >-
  synced reconciled accepted admitted valid validated programmed established resolved-refs applied deployed installed
  provisioned released successful success
# The prerequisites that block it even when only a part has failed, as in TopologyReconciled=False.
applying: synced reconciled applied
# Conditions that may be false for the whole life of a healthy object.
optional: >-
  drifted stale active enabled activated in-use scaled upgraded restored imported enforced monitoring replicating
  streaming
# Conditions that count for as long as they are true. Failed, by contrast, may only record a past failure.
never_superseded: degraded stalled
# A condition with one of these in its type is advice for people, and no evidence.
advisory: >-
  warning warnings warn deprecated deprecation info notice upgradeable upgradable update-available updates-available
  upgrade-available version-available recommendation recommended disruption-allowed requeued
# Words that do not narrow a condition or a field to one part of the object: ReconcileError, clusterState.
whole_object: >-
  reconcile reconciliation reconciler sync apply install installation deploy deployment release rollout provision
  provisioning validation configuration config spec resource resources object cluster instance application app overall
  current observed operator controller lifecycle health phase state status condition is has all terminal replica
  replicas printable display summary aggregated child children

# Last words of kinds that run once, and words that make such a kind a lasting one after all.
run_once_kinds: >-
  job run backup restore snapshot task workflow build experiment analysis evaluation migration execution request
lasting_kinds: cron scheduled schedule scaled periodic recurring continuous session streaming

# Keys of a status, by the role that fields.py gives them.
fields:
  # KubeVirt's observedGeneration is the one that a machine booted with. Its answer to an edit is desiredGeneration.
  generation: observed-generation desired-generation
  conditions: conditions condition
  phase: phase state status health last-operation
  # Like a phase, but about one aspect of the object, such as a volume's robustness.
  aspect: progress stage step result robustness compliant compliance readiness availability validation
  message: message msg reason status-message state-message status-reason state-reason
  flag: >-
    ready ready-to-use is-ready available healthy synced reconciled applied valid succeeded completed finished failed
    degraded paused suspended stopped hibernated ok success active created provisioned deployed installed enforced
    updating upgrading is-updating is-upgrading is-rolling-update update-in-progress upgrade-in-progress
    rollout-in-progress
  error: >-
    error errors error-message error-msg error-description error-reason failure-message failure-reason problems
    failure
  # Lists of messages, some of which may be errors: validationMessages.
  remarks: messages issues diagnostics
  ended: >-
    completion-time completion-timestamp completed-at finished-at finish-time termination-time
  # Lists of entries with conditions of their own, one for each party that the object is attached to.
  attachments: parents ancestors ingress listeners bindings

counts:
  # Keys that count the object's own replicas.
  own:
    wanted: >-
      desired-replicas replicas desired-number-scheduled desired-healthy expected-machines instances members
      machine-count status-replicas
    ready: >-
      ready-replicas available-replicas number-ready current-healthy ready-instances ready-members ready-machine-count
      replicas-ready
    # In a pool, these are no longer counted as ready.
    busy: allocated-replicas busy-replicas standby-replicas
    unready: unavailable-replicas number-unavailable unready-replicas
    updated: >-
      updated-replicas updated-number-scheduled up-to-date-replicas up-to-date-nodes updated-members updated-instances
      updated-machine-count
  # First words of keys that count anything else: desiredWorkers and readyWorkers.
  prefixes:
    wanted: desired expected total
    ready: ready available healthy
    updated: updated

# Last words of flags about a part: infrastructureReady.
flag_endings: ready healthy synced generated
# A key or a condition with one of these words tells of the past.
past: last previous prev recent history historical old
# A key that starts with one of these tells of what is yet to come: nextStep, desiredPhase.
future: next desired target
# Words for a reconcile. With one of these, "last" still describes the present: lastSyncStatus.
reconcile_words: operation reconcile reconciliation sync apply update
# A key with one of these words is a setting, even if it ends in "errors".
settings: ignore ignored max allow allowed on retry
# Last words of keys whose maps and lists are no parts of the object.
no_parts: >-
  spec template labels annotations selector ref refs reference inventory metadata events backups snapshots jobs runs
  versions revisions artifact timestamps times transitions
# What an error field holds when there is none.
no_error: none nil null ok false 0 success

# What a spec, a label or an annotation says to pause an object.
pause:
  when_true: >-
    pause paused suspend suspended stop stopped hibernate hibernated hibernation shutdown unmanaged skip-reconcile
    skip-reconciliation disable-reconcile disable-reconciliation do-not-reconcile
  # The words that may come with one of those in a label or annotation: pause-reconciliation.
  qualifiers: reconcile reconciliation reconciling controller operator is
  spec_when_true: disabled closed archived
  spec_when_false: running enabled
  # Names of annotations, under any prefix, that pause with the value "false".
  annotation_when_false: managed
  # Fields of a spec that hold a word such as Stopped or Unmanaged.
  spec_modes: state desired-state desire-state desired-phase management-state run-strategy power-state
  # Words that pause only there: in a status they may tell of a loss.
  mode_words: removed
  # Last words of the keys of a spec whose maps govern the whole object: runPolicy.suspend, but not backup.suspend.
  spec_sections: run-policy lifecycle operation strategy rollout
  # A pause with one of these words in its key, or as its value, switches the reconciler off and so holds a deletion:
  # skip-reconcile, `managementState: Unmanaged`.
  reconciler_words: reconcile reconciliation reconciling reconciler controller operator unmanaged
  # So does a label or an annotation with one of these names, under any prefix.
  metadata_holding_deletion: pause paused

# A run in such a phase is doing its work, unless a word of the second list stands beside it.
under_way: >-
  running in-progress progressing executing processing active started training streaming uploading downloading
  backing-up restoring copying transferring migrating importing exporting building waiting-for-plugin-operations
not_under_way: pending queued waiting failing retrying restarting rerun partially
