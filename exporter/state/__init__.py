"""Decides an object's state, such as converged or failing, though every operator words its status differently.

There is no I/O here: one object goes in, and a Verdict (verdict.py, reasons.py) comes out. Start at judge.py.

1. intent.py copies what matters from the spec, labels and annotations: the replicas wanted, any pause (pauses.py),
   and what the spec declares about waits and deletions (spec_facts.py).
2. One of three readers finds the deciding Evidence (evidence.py) in the status:
   - workloads.py, for Deployments and the other built-in kinds;
   - profile_reader.py, for an object that a profile matches (profile.py, profiles.yaml);
   - generic.py, for all others, and wherever a profile's rules do not decide.
3. generic.py asks fields.py what each key holds. It passes conditions to conditions.py, numbers to counts.py, nested
   statuses to parts.py and what the CRD prints to columns.py, and asks runs.py whether a job is simply running.
   interpreter.py turns each phase, flag or condition into Evidence, by the word lists of vocabulary.py and
   vocabulary.yaml. The heaviest wins.
4. Unless that is plain good news, review.py reads the reasons and messages (statements.py, phrases.py, phrases.yaml):
   waits.py tells whether the object waits on purpose, and blame.py whether its own spec is said to be at fault.
5. judge.py sets that against a pause, a deletion and a lagging generation, and then against the object's children.

disputes.py serves `explain`. cache.py and values.py are helpers. docs/states.md gives the rules as a user sees them.
"""
