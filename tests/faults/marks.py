"""What the fault run's sender, workers and audit agree on."""

# The text on which the core raises.
POISON = "this post breaks the core"
# The header that holds a record's place in the order of sending.
NUMBER = "number"
# Record n has the key n modulo this, so each key has many records.
KEYS = 997
# Files that make the next worker to get there stop itself: with a step normalized, with its output
# written, and with its offsets in the transaction.
BEFORE_WRITING, BEFORE_COMMITTING, IN_COMMIT = "halt-writing", "halt-committing", "halt-in-commit"
# A file that makes the next request for committed offsets fail.
COORDINATOR_ERROR = "coordinator-error"
