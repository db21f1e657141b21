"""How long a reconcile lasts, as far as can be told from outside. Signals ask four different questions about it."""

# The longest that the writes of one reconcile are spread out. A signal that fires on repeated reconciles counts writes
# this close together as one, so that it errs towards too few.
ONE_RECONCILE = 5.0

# How soon a healthy operator starts to react to an event. Whatever comes within this of an edit or a deletion is taken
# for the reaction to it.
PROMPT_REACTION = 3.0

# How soon an operator that deletes and remakes a child can do so again. Children that are made closer together than
# this are one batch. Shorter than ONE_RECONCILE, or a loop of that speed would pass for one endless batch.
BETWEEN_BATCHES_OF_CHILDREN = 2.0

# The pause that ends a reconcile when they are only counted. No alert rests on that count, so this is the best guess
# rather than a safe one.
BETWEEN_COUNTED_PASSES = 1.0
