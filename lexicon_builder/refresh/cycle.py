"""One refresh: read, learn, pass the gate, report, publish."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from lexicon_builder.build import check_destination, replacing_pack
from lexicon_builder.refresh.files import Files
from lexicon_builder.refresh.gate import Gate
from lexicon_builder.refresh.intake import Fate, Intake
from lexicon_builder.refresh.learning import learn
from lexicon_builder.refresh.options import Options
from lexicon_builder.refresh.outcome import Outcome
from lexicon_builder.refresh.report import write_report
from lexicon_builder.refresh.state import Publish, State, load_state, save_state
from lexicon_builder.refresh.successor import copy_pack, make_successor
from lexicon_builder.refresh.topic import Topic
from lexicon_builder.sources.labels import GoldPost, read_norm
from lexicon_builder.stages import step
from stream_norm.errors import BadInputError, PackError, SettingsError
from stream_norm.pack.language_model import LanguageModel
from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.pack import LANGUAGE_MODEL, load_pack
from stream_norm.pipeline.local_lexicons import local_overrides
from stream_norm.service.errors import LexiconError
from stream_norm.service.lexicons.fleet import current_pack, publish_pack
from stream_norm.settings import Settings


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
        self._settings = settings.model_copy(update={"lexicon_topic": ""}) if is_local else settings
        self._options = options
        self._source = source
        self._say = say
        self._gold = {path: _read_gold(path) for path in options.gold}
        self._first_pack = options.pack
        self._is_up_to_date = False

    def run(self) -> Outcome | None:
        """None if there is nothing to learn from, or nothing new since the last run."""
        options = self._options
        with TemporaryDirectory(prefix="stream-norm-refresh-") as name:
            scratch = Path(name)
            served, overrides = self._served(scratch)
            current = scratch / "current"
            copy_pack(self._first_pack or served, current)
            serving = read_manifest(served).version
            state = load_state(options.folder, options.window)
            if self._settings.lexicon_topic:
                state.note_rollback(serving)
            intake = self._take_posts(state)
            if not len(state.window) or self._is_up_to_date:
                return None
            outcome = self._refresh(current, overrides, state, intake)
            self._say(f"{outcome.totals}; language model {outcome.successor.model}")
            self._say(f"Gate: {outcome.verdict}")
            self._say(f"Report: {write_report(outcome, options)}")
            if outcome.successor.passed:
                with replacing_pack(options.destination) as staged:
                    copy_pack(outcome.successor.folder, staged)
                self._say(f"Pack: {outcome.successor.pack.version} in {options.destination}")
                if options.publish and outcome.successor.pack.version != serving:
                    self._publish(outcome, serving, state, scratch)
            self._is_up_to_date = True
            return outcome

    def _served(self, scratch: Path) -> tuple[Path, dict[str, str]]:
        """The pack and overrides in service. `--pack` stands in for a language that has none."""
        settings, lang = self._settings, self._options.lang
        try:
            return current_pack(settings, lang, scratch)
        except PackError:
            if self._first_pack is None:
                raise
            return self._first_pack, local_overrides(settings.lexicon_dir, lang, None)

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

    def _refresh(
        self, current: Path, overrides: Mapping[str, str], state: State, intake: Intake
    ) -> Outcome:
        least_authors, posts = self._options.least_authors, list(state.window)
        pack = load_pack(current)
        plain = replace(pack, language_model=LanguageModel(current / LANGUAGE_MODEL))
        findings = learn(plain, overrides, state, least_authors, current.parent)
        gate = Gate(pack, overrides, self._gold, posts, self._options)
        with step("Writing and checking the pack"):
            successor = make_successor(
                current, plain, overrides, findings.changes, posts, least_authors, gate
            )
        authors = len({post.author for post in posts})
        now = datetime.now(UTC)
        return Outcome(now, pack.version, successor, findings, intake.summary, len(posts), authors)

    def _publish(self, outcome: Outcome, serving: str, state: State, scratch: Path) -> None:
        if (now := read_manifest(self._served(scratch)[0]).version) != serving:
            raise LexiconError(
                f"the fleet went from {serving} to {now} during the refresh, "
                "so nothing was published; refresh again"
            )
        self._say(f"Published {publish_pack(self._settings, outcome.successor.folder)}")
        learned = [change.noisy for change in outcome.findings.changes if change.after]
        state.note_publish(Publish(serving, learned))
        save_state(state, self._options.folder)
        self._first_pack = None


def _read_gold(path: Path) -> list[GoldPost]:
    if posts := read_norm(path):
        return posts
    raise BadInputError(f"{path} holds no tokens")
