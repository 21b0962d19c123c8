"""What one refresh leaves for the next. Workers need none of it."""

import gzip
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

import orjson
from filelock import FileLock, Timeout

from lexicon_builder.refresh.window import RecentPost, Window
from stream_norm.errors import BadInputError, SettingsError

FORMAT: Final = 1
STATE_FILE: Final = "state.json.gz"
# These bound the state. Both are far more than a fleet can roll back at once.
_MOST_PUBLISHES, _MOST_WITHDRAWN = 50, 10_000


class Publish(NamedTuple):
    """The pack that a published refresh started from, and the words that it taught."""

    parent: str
    learned: list[str]


@dataclass
class State:
    window: Window
    publishes: list[Publish] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)

    def note_publish(self, publish: Publish) -> None:
        self.publishes = [*self.publishes, publish][-_MOST_PUBLISHES:]

    def note_rollback(self, serving: str) -> None:
        """If the fleet is back at an earlier pack, what was taught since is not taught again."""
        parents = [publish.parent for publish in self.publishes]
        if serving in parents:
            first = parents.index(serving)
            undone = [word for publish in self.publishes[first:] for word in publish.learned]
            self.withdrawn = [*self.withdrawn, *undone][-_MOST_WITHDRAWN:]
            del self.publishes[first:]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout as error:
        raise SettingsError(f"another refresh is using {folder}; give --state another") from error
    with lock:
        yield


def load_state(folder: Path, size: int) -> State:
    """An empty state with a new salt, if `folder` holds none."""
    path = folder / STATE_FILE
    if not path.exists():
        return State(Window(secrets.token_bytes(16), size))
    try:
        fields = orjson.loads(gzip.decompress(path.read_bytes()))
        if fields["format"] != FORMAT:
            raise SettingsError(
                f"{path} has state format {fields['format']}, and this release reads format "
                f"{FORMAT}: upgrade stream-norm, or delete the file to start afresh"
            )
        window = Window(bytes.fromhex(fields["salt"]), size)
        for row in fields["posts"]:
            window.add(RecentPost(*row))
        return State(window, [Publish(*row) for row in fields["publishes"]], fields["withdrawn"])
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise BadInputError(f"{path} is damaged ({error}): delete it to start afresh") from error


def save_state(state: State, folder: Path) -> None:
    fields = {
        "format": FORMAT,
        "salt": state.window.salt.hex(),
        "posts": list(map(tuple, state.window)),
        "publishes": list(map(tuple, state.publishes)),
        "withdrawn": state.withdrawn,
    }
    unfinished = folder / f"{STATE_FILE}.unfinished"
    unfinished.touch(mode=0o600)
    unfinished.write_bytes(gzip.compress(orjson.dumps(fields), compresslevel=3))
    unfinished.replace(folder / STATE_FILE)
