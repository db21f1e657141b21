# Phrases that say why an object is unconverged, read by phrases.py and spec_facts.py.
# Each is a regular expression that must match whole words. Text is first split into lower-case words, so
# `requires approval` finds RequiresApproval too. A condition reads as its type, its status unless that is True, and its
# reason: "quota reserved false pending".

# What a spec may declare. `key` must match all the words of a key, and `value` all of its value in lower case. A map or
# a list that is not empty has the value "set".
spec_facts:
  approved: {key: (is )?approved?, value: "true"}
  unapproved: {key: (is )?approved?, value: "false"}
  interactive: {key: .*mode, value: interactive.*}
  on_delete: {key: type|.*strategy( type)?, value: ondelete|manual}
  scheduled: {key: (cron )?schedule|cron( expression)?|(start|run) (at|after)|not before, value: .+}
  queue: {key: (local |cluster )?queue( name| ref)?, value: .+}
  held: {key: status|(desired )?(state|phase), value: .*pending|hold|held}
  inactive: {key: active, value: "false"}
  only_plans: {key: (plan|preview) only|dry run, value: "true"}
  applied_by_hand: {key: auto(matic)? (apply|approve|promote), value: "false"}
  ends: {key: (shutdown|end|expiry|expiration) (time|at|date)|expires (at|after), value: .+}
  timed_steps: {key: steps|(bake|soak) (time|duration|period), value: .+}
  unwanted: {key: apply|deploy|install|provision|activate|publish, value: "false"}
  offline: {key: online, value: "false"}
  taken_offline: {key: offline, value: "true"}
  blank_address: {key: &address "(.* )?(url|uri|endpoint|address)", value: ""}
  address: {key: *address, value: .+}
  resumed: {key: paused?|suspend(ed)?, value: "false"}
  must_run: {key: desired? state|power state, value: running|started|true}
  # Crossplane's managed resources, which all get a Ready condition.
  ready_is_due: {key: for provider, value: .*}
# The keys of a spec whose maps are searched too, two levels down.
spec_sections: strategy|rollout|deletion|termination|drain|disruption|shutdown|approval
# Keys of a spec that allow a deletion some time.
deletion_grace: >-
  (.* )?(termination|deletion|delete|drain|draining|shutdown|detach|decommission)
  (.* )?(grace|grace period|timeout|delay|deadline)( seconds| secs?| minutes| hours| duration)?

# Waits on purpose; the first that holds gives the reason.
#   anywhere  counts in any phase, condition or message
#   whole     counts only in a phase or a condition that is about the whole object
#   needs     the spec must declare this
#   unless    the spec must not declare this
#   ended_by  a true condition of this type shows that the wait is over
waits:
  - reason: AwaitingApproval
    unless: approved
    ended_by: [approved]
    anywhere:
      - (requires?|needs?|awaits?|awaiting|pending|wait|waits|waiting)( \w+){0,3} (approvals?|confirmation|sign ?off)
      - (approval|confirmation|sign ?off|promotion) (is )?(required|needed|pending)|missing approvals?|to approve this
      - (waiting|awaiting)( for)?( a| an| the)? (promotion|user action|user input|human|review|approver|gate)
      - (waiting|awaiting)( for)? (input|trigger)$
      - (waiting|awaiting)( for)?( a)? manual(?! intervention| recovery| repair| fix)
      - (pending|awaiting) (acceptance|promotion)|gate (is )?closed
      - (waiting|awaiting) to be approved|pending review|manual gate|not (yet |been )*approved|unapproved
      - ^approved (false|unknown)
      - pause step|blue green pause
      - (waiting|awaiting)( \w+){0,5} (from|by|on)( the| a| an)? (customer|user|administrator|requester)( side)?$
  - {reason: AwaitingApproval, needs: applied_by_hand, anywhere: [(apply|approval|promotion) (needed|pending), ^no apply]}
  - {reason: AwaitingApproval, needs: unapproved, whole: [pending$, waiting$]}
  - {reason: AwaitingApproval, needs: interactive, anywhere: [^waiting$]}
  - reason: AwaitingApproval
    needs: on_delete
    anywhere: [^rolling out, pending update, update pending, not up to date, replicas outdated]

  - reason: OnHold
    anywhere:
      - quota reserved false (suspended|on hold|stopped)
      - queue( \w+){0,3} (stopped|inactive|held|on hold)
      - not upgrade?able
    whole: [on hold, held$, cordoned, (in|under) maintenance$, maintenance mode, scheduling gated]
  - {reason: OnHold, needs: only_plans, anywhere: [planned, (plan|preview) only, dry run]}
  - {reason: OnHold, needs: held, whole: [pending$]}
  - {reason: OnHold, needs: inactive, anywhere: [deactivated, inactive]}
  - {reason: OnHold, needs: unwanted, anywhere: [^not (applied|deployed|installed|provisioned|activated|published)$]}
  - {reason: OnHold, needs: offline, whole: [not provisioned, offline]}
  - {reason: OnHold, needs: taken_offline, whole: [offline]}

  - reason: AwaitingSchedule
    anywhere:
      - (outside|out of|not in|not within|awaiting|pending|wait|waits|waiting|until|blocked by)( \w+){0,4} windows?$
      - (outside|out of|not in|not within|awaiting|pending|waiting|until|blocked by)( \w+){0,3}
        (maintenance|sync|time|update|upgrade|change|deployment|schedule|scheduled|next) windows?
      - window (is )?(closed|not open|not active|not reached|pending)
      - (awaiting|wait|waiting)( for)?( the| its)?( first| next)? (schedule|scheduled \w+|start time)
      - (awaiting|pending|wait|waiting)( for)?( the| its)? (first|next) (run|execution|trigger)
      - (awaiting|waiting for)( the| its)? next (sync|backup|scan|check|cycle|interval|refresh|rotation)
      - (scheduled for|deferred to|postponed to)( \w+){0,3} (window|later)|(awaiting|waiting for|pending) maintenance
      - outside( of)?( \w+)? (schedule|hours)|(change|deploy|deployment|release) freeze|freeze (window|period)|blackout
      - (at|on|for|until) the next (\w+ )?(restart|reboot)
      - cron job scheduled|not (yet )?due|first run pending
    whole:
      - (upgrade|update|rollout|restart) (is )?(delayed|deferred|postponed)
      - ^(deferred|postponed)$|(false|unknown) (deferred|postponed|maintenance window)$
  - {reason: AwaitingSchedule, needs: timed_steps, whole: [(ramping|baking|soaking)$]}
  - reason: AwaitingSchedule
    needs: scheduled
    whole:
      - ^(complete|completed|succeeded|ready) (false|unknown) (\w+ )?(?<!not )scheduled$
      - (never|not yet|has not) (run|ran)|not (run|started|scheduled) yet|no (runs?|backups?|jobs?|executions?) yet
      - (awaiting|waiting for) first \w+|^completed? false not started$|^waiting$
      - ^running false( not running| waiting| no active \w+)?$

  - reason: Queued
    ended_by: [admitted, running]
    anywhere:
      - quota reserved false (pending|waiting)
      - (awaiting|pending|wait|waiting)( for)?( \w+)? (quota|admission|slot|turn|semaphore|mutex|lock)
      - too many \w+ (are )?(already )?running|waiting for (another|other|the previous) (backup|restore|run|job)s?
      - (waiting|pending|position) in( the| its)? queue
      - (unsatisfied|pending) admission checks?|(quota|admission) pending
      - (concurrency|parallelism) limit( reached| exceeded)?|max concurrent \w+ reached
      - ^succeeded unknown exceeded resource quota
    # Not Ready=Unknown because of Queued: Knative says that of requests for a revision which does not come up.
    whole:
      - ^(queued|enqueued|inqueue|in queue)
      - ^(ready false|(succeeded|complete|completed|admitted|running) (false|unknown)) (queued|enqueued|in queue)
  - reason: Queued
    needs: queue
    ended_by: [admitted, running]
    anywhere:
      - queued|preempted|^admitted (false|unknown) (pending|waiting)
      - waiting for (capacity|resources)|insufficient (unused )?quota

  - reason: AwaitingConsumer
    anywhere: [(wait|waiting|awaiting)( for)?( a| its| the)?( first)? (consumers?|subscribers?|claimant)]
    whole: [pending population, upload ready, no (consumers?|subscribers?), (awaiting|waiting for) first (use|request),
      not in use, unclaimed]

  - reason: NoTraffic
    whole:
      - no (active |recent )?(traffic|requests)
      - (awaiting|waiting for) (traffic|(new )?(requests|events|messages|work|changes)$)
  # Not a wait: the object is converged, whatever its parts say.
  - {reason: ScaledToZero, whole: [scaled? (down )?to zero, zero size, (size|replicas) (is )?zero]}

  - {reason: NotConfigured, whole: [not (yet )?configured, unconfigured, no \w+ configured]}
  - reason: NotConfigured
    needs: blank_address
    unless: address
    anywhere: ["(url|uri|endpoint|address) (is )?(empty|not set|not configured|not specified)"]
    whole: [^unavailable( unavailable)?$, ^available false$]

  - reason: NotApplicable
    whole:
      - ignored.*|not applicable|not managed|^(skipped|disabled)
      - (for|on) (another|other|a different|different) (cloud|platform|provider)
      - ^(mark|marked)( as| for)? (removed|removal)$

# Signs that an object is at rest, for rests.py. Here a field reads as its key and its value, a condition as its type,
# its status and its reason, and both without the words of the kind's name. The first list that matches counts.
rests:
  ended:
    - ^(is )?(running|active) false (pod |job |run |task )?(is |has )?(finished|completed?|succeeded)$
    - ^(ready|available) false (pod |job |run |task )?(is |has )?(finished|completed?)$
    - ^stage finished$
  maybe_ended:
    - ^(job |run |execution )?((phase|stage|state|status) ){1,2}(finished|completed?|succeeded|done|cancell?ed)$
    - ^(finished|completed?) true
  parked:
    - ^((current |cluster )?(phase|state|status) )?(idled?|standby|passive|inactive|dormant|parked|scaled down)($| true)
    - ^(power|hibernation|job) ((phase|state|status) ){1,2}(off|stopped|hibernated|suspended)$|^enabled false
  step_paused:
    - (canary|step|rollout|update|upgrade|promotion)( phase| state| status)* (paused|suspended)(?! false| unknown)
# So is this, in the message of a condition about the whole object.
said_to_be_paused: [(is|been) (paused|suspended|hibernated|hibernating|scaled (down )?to zero), no desired \w+s$]

# Reasons and phases that sound bad, and are as often what the user chose. They leave doubt, and raise no alert.
by_design:
  anywhere:
    # A limit is reached.
    - limits? reached|max(imum)? \w+ reached|at (max|maximum|capacity)|max(imum)? (capacity|size|replicas)$
    - too (many|few) replicas|scaling limited
    # A selector finds nothing.
    - no (matching|matched|selected) (\w+ )?(nodes?|pods?|clusters?|namespaces?|targets?|resources?|workloads?|objects?)
    - no (\w+ ){1,2}(matched|selected)|nothing (matched|selected)
    - no (targets|rules|routes)$
    # A guard holds, an update is on offer, or somebody has called the work off.
    - (deletion|disruption|eviction|scale down) blocked|(new|newer) version available|(updates?|upgrade) available
    - (?<!context )cancell?ed$|user requested|user specified (unavailable|off)$|manual mode|^(off|draft|removed)$
  # Only of a part that is not vital.
  part:
    - not supported|unsupported|crds? (not found|missing)|^not found$
    - ^not (started|installed|deployed|created|scheduled|running|provisioned)$
  # Only as the whole of a phase.
  phase: [^(expired|(un|not )(assigned|allocated|attached|mounted|bound)|not active|failed over)$]
  # Never beside one of these, or of `hard_faults`: such a limit is reached only by failing.
  unless: [retry|retries|restarts?|back ?off|attempts?|rate|time|timeout|deadline|quota|memory|disk]

# A reason in these words makes its condition advice, whatever else it says, unless the condition sums the object up.
harmless: [non ?(fatal|critical|blocking)]

# No wait is believed beside one of these.
hard_faults:
  - fail|fails|failed|failing|failure|errors?|err|invalid|panic|crash\w*|degraded|denied|rejected|expired
# Words of failure that describe ordinary life in a queue.
displaced: [evicted, preempted, inadmissible, blocked]

# The trouble lies with the operator or with what it depends on, whatever else the text says.
outside_faults:
  - time ?out|timed out|deadline exceeded|throttl\w+|rate limit\w*|too many requests
  - connection (refused|reset|error|failed|closed)|dial tcp|no such host|no route to host|unreachable|eof|tls handshake
  - forbidden|rbac|(status|code|http) (code )?(403|429|50[0-4])|service unavailable|bad gateway
  - internal (server )?error|panic|nil pointer|calling webhook|object has been modified
  - security token|unauthori[sz]ed|auth(entication)? fail\w+
  - no matches for kind|could not find the requested resource|no such file
# These say only that the operator failed. Beside one, only `broken_references` points at the object.
vague_faults: [reconcil\w+ (error|failed|failure), error reconcile]
broken_references:
  - (referenced?|references|refers to)( \w+){0,8} (not (be )?found|not exist|doesn t exist|missing|not ready)
  - (cannot|could not|failed to|unable to) (resolve|get) (\w+ )?(references?|referenced)
# What the operator makes itself is missing. That does not point at the object.
missing_children:
  - (pods?|deployments?|stateful ?sets?|daemon ?sets?|replica ?sets?|jobs?|revision|endpoints?|vmi|replicas?)(
    apps| batch)? (is |was |are )?(not found|missing|not exists?|does not exist)
  - missing (pods?|replicas?|endpoints?|deployments?|stateful ?sets?)
object_faults:
  - invalid|not valid|malformed|misconfigur\w+|unsupported|not supported|immutable|exceeds max\w*|maximum capacity
  - validat\w+ (error|errors|failed|failure)|failed validation|^valid false|^resolved refs false
  - (spec|reference|config|configuration|syntax|parse|template|template params) error|bad (config\w*|spec|request)
  - (cannot|could not|failed to|unable to) (parse|decrypt|find)|could decrypt|terminal
  - not (be )?found|notfound|(not|doesn t) exists?|non ?existent|missing|no such|no matching|unresolved|unresolvable
  - not satisfiable|unsatisfiable
  - unknown (\w+ )?(field|issuer|store|cluster|class|provider|version|type|kind|ref|reference|database|secret|plugin)
  - not allowed by|ref not permitted|(is|are) required|must be (set|specified)|must not be empty
  - secret synced error|err get key pair
# Things that an object refers to. That one is not ready points at the object, unless it is the object's own kind.
referents: issuer|store|dependency|dependencies|source|class|provider config|parent|cluster|backend

# An object with no replicas is unready for such reasons as a matter of course.
no_replicas:
  - replicas?|pods?|instances?|endpoints?|backends?|members?|deployment|stateful set|scaled|zero|unavailable
# A phase or a reason made only of these words gives no cause of its own.
vague_words: >-
  pending waiting not ready is unready progressing in progress reconciling unknown false upgrade update upgrading
  updating available healthy succeeded running
