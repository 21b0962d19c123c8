"""One refresh: read, learn, pass the gate, report, publish."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from lexicon_builder.build import check_destination
from lexicon_builder.refresh.changes import Change
from lexicon_builder.refresh.files import Files
from lexicon_builder.refresh.gate import Gate, read_gold
from lexicon_builder.refresh.intake import Fate, Intake
from lexicon_builder.refresh.learning import learn
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.outcome import Outcome
from lexicon_builder.refresh.report import deliver
from lexicon_builder.refresh.service import Lists, in_service, publish_after, without_fleet
from lexicon_builder.refresh.state import Publish, State, load_state, save_state
from lexicon_builder.refresh.successor import copy_pack, make_successor
from lexicon_builder.refresh.topic import Topic
from lexicon_builder.refresh.trial import MOST_PLANTED
from lexicon_builder.refresh.unknown import unknown_words
from lexicon_builder.sources.census import LEAST_POSTS
from lexicon_builder.sources.labels import GoldPost
from lexicon_builder.stages import step
from stream_norm.errors import SettingsError
from stream_norm.pack.language_model import LanguageModel
from stream_norm.pack.pack import LANGUAGE_MODEL, load_pack
from stream_norm.settings import Settings

# The newest of the window, on which the report counts what changes and which words are unknown.
_COMPARED_POSTS = 25_000
# At most one post in so many is kept from the language model, to try it on.
_HELD_OUT_EVERY = 5


class Cycle:
    """`say` is given each line for the operator."""

    def __init__(
        self,
        settings: Settings,
        options: Options,
        source: Files | Topic,
        say: Callable[[str], None],
    ) -> None:
        if options.publish and not settings.lexicon_topic:
            raise SettingsError("--publish needs a topic: set STREAM_NORM_LEXICON_TOPIC")
        check_destination(options.destination)
        # A refresh from files that publishes nothing needs no broker.
        is_local = isinstance(source, Files) and not options.publish
        self._settings = without_fleet(settings) if is_local else settings
        self._options = options
        self._source = source
        self._say = say
        self._gold = read_gold(options.gold)
        self._first_pack = options.pack
        self._is_up_to_date = False

    def run(self) -> Outcome | None:
        """None if there is nothing to learn from, or nothing new since the last run."""
        options = self._options
        with TemporaryDirectory(prefix="stream-norm-refresh-") as name:
            scratch = Path(name)
            served = in_service(self._settings, options, scratch)
            current = scratch / "current"
            copy_pack(self._first_pack or served.folder, current)
            serving = served.version
            state = load_state(options.folder, options.window)
            if self._settings.lexicon_topic:
                state.note_rollback(serving)
            intake = self._take_posts(state)
            if not len(state.window) or self._is_up_to_date:
                return None
            outcome = make_outcome(current, served.lists, state, self._gold, options)
            outcome.facts["Posts read"] = intake.summary
            deliver(outcome, options, self._say)
            successor = outcome.successor
            if successor.passed and options.publish and successor.pack.version != serving:
                self._publish(outcome, serving, state)
            self._is_up_to_date = True
            return outcome

    def _take_posts(self, state: State) -> Intake:
        intake = Intake(state.window, self._settings, self._options)
        afresh = not len(state.window)
        with step("Reading posts"):
            self._source.read(intake, afresh=afresh)
        # With posts in the window, there may be deletes to keep, whatever else came.
        if afresh:
            intake.check()
        for problem in intake.problems:
            self._say(f"Skipped {problem}")
        self._say(f"Posts: {intake.summary}")
        save_state(state, self._options.folder)
        self._source.acknowledge()
        if intake.counts[Fate.TAKEN] or intake.counts[Fate.DELETED]:
            self._is_up_to_date = False
        return intake

    def _publish(self, outcome: Outcome, serving: str, state: State) -> None:
        version = publish_after(serving, outcome.successor.folder, self._settings, self._options)
        self._say(f"Published {version}")
        learned = [change.noisy for change in outcome.findings.changes if change.after]
        state.note_publish(Publish(serving, learned))
        save_state(state, self._options.folder)
        self._first_pack = None


def make_outcome(
    current: Path, lists: Lists, state: State, gold: dict[Path, list[GoldPost]], options: Options
) -> Outcome:
    """Learn from the window, and write the next pack beside the one in `current`."""
    posts, pack = list(state.window), load_pack(current)
    plain = replace(pack, language_model=LanguageModel(current / LANGUAGE_MODEL))
    findings = learn(plain, lists, state, options.least_authors, current.parent)
    findings.changes = _within(findings.changes, options.max_changes)
    with step("Writing and checking the pack"):
        newest = [post.text for post in posts[-_COMPARED_POSTS:]]
        unseen = set(newest[:: max(_HELD_OUT_EVERY, len(newest) // MOST_PLANTED)])
        gate = Gate(pack, lists, gold, newest, sorted(unseen), options)
        rest = [post for post in posts if post.text not in unseen]
        successor = make_successor(current, plain, lists, findings.changes, rest, options, gate)
        unknown = unknown_words(lists.over(successor.pack), newest, LEAST_POSTS)
    facts = {"Window": f"{len(posts):,} posts by {len({post.author for post in posts}):,} authors"}
    return Outcome("Refresh", datetime.now(UTC), pack.version, successor, findings, unknown, facts)


def _within(changes: list[Change], most: int) -> list[Change]:
    """A new source may have more jargon than the gate allows. The rarest waits for a later run."""
    others = [one for one in changes if one.kind != "left"]
    left = sorted([one for one in changes if one.kind == "left"], key=lambda one: -one.uses.posts)
    return others + left[: max(most - len(others), 0)]
