"""What the fault run's sender, workers and audit agree on."""

# The text on which the core raises.
POISON = "this post breaks the core"
# The header that holds a record's place in the order of sending.
NUMBER = "number"
# Record n has the key n modulo this, so each key has many records.
KEYS = 997
