"""Spares a test the 2³¹ records after which a producer's sequence numbers wrap."""

from collections import defaultdict

from aiokafka.producer.transaction_manager import TransactionManager


def start_sequences_late(records_left):
    """A broker takes any first number from a producer that is new to a partition with records."""
    real_init = TransactionManager.__init__

    def init(manager, *arguments):
        # A later producer may be a new epoch of the first, which has to start at 0.
        TransactionManager.__init__ = real_init
        real_init(manager, *arguments)
        manager._sequence_numbers = defaultdict(lambda: 2**31 - records_left)

    TransactionManager.__init__ = init
