"""Knows the latest events, so that those which a new connection brings again are written once."""

from collections import OrderedDict

from stream_norm.service.clients.publisher import Event

# Far more than a connection brings again: five seconds of the network, and a crash's last batches.
_MOST_KEYS = 100_000


class RecentEvents:
    def __init__(self) -> None:
        # For each key, the order and the hash of its events.
        self._by_key: OrderedDict[bytes | None, list[tuple[int, int]]] = OrderedDict()

    def add(self, event: Event, order: int) -> bool:
        """Say whether it is new. If so, its key's later events are new again, and so follow it."""
        entry, known = (order, hash(event.value)), self._by_key.get(event.key, [])
        if entry in known:
            return False
        self._by_key[event.key] = [*(one for one in known if one[0] <= order), entry]
        if len(self._by_key) > _MOST_KEYS:
            self._by_key.popitem(last=False)
        return True
