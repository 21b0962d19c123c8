"""Why a post came out as it did."""

from typing import Any, NamedTuple

from stream_norm.decoding.viterbi import best_of
from stream_norm.editing.editor import Editor
from stream_norm.editing.reasons import LISTED_NAME, reason_to_stay
from stream_norm.reading.unit import Unit
from stream_norm.text.edits import Edit
from stream_norm.text.tokens import WORD


class Option(NamedTuple):
    """A reading of a word, with its probability out of context and in this post."""

    text: str
    method: str
    prior: float
    posterior: float
    chosen: bool


class Step(NamedTuple):
    """A token on the chosen path. Only a word that had a choice has options."""

    start: int
    end: int
    kind: str
    text: str
    result: str
    options: list[Option]
    # Why a word stayed as it was; None for any other token.
    reason: str | None


class Explanation(NamedTuple):
    text: str
    steps: list[Step]

    def to_record(self) -> dict[str, Any]:
        steps = [
            step._asdict() | {"options": [option._asdict() for option in step.options]}
            for step in self.steps
        ]
        return {"text": self.text, "steps": steps}


def explain(text: str, editor: Editor) -> Explanation:
    post, result = editor.read_text(text, ()), editor.normalize(text, ())
    edit_at = {edit.start: edit for edit in result.edits}
    in_context: dict[int, list[float]] = {}
    if editor.decoder is not None and (ambiguous := editor.decoder.open_units(post)):
        found = editor.decoder.posteriors(post, ambiguous)
        in_context = dict(zip(ambiguous, found, strict=True))
    names = [] if editor.names is None else editor.names.listed_in(text)
    named = {at for name in names for at in range(name.start, name.end)}
    steps: list[Step] = []
    for number, unit in enumerate(post.units):
        start, written = post.starts[number], post.text_at(number)
        edit = edit_at.get(start)
        options = _options(unit, edit, in_context.get(number))
        outcome = written if edit is None else edit.to
        stayed = edit is None and unit.kind == WORD
        reason = reason_to_stay(post, number, in_context.get(number), editor) if stayed else None
        if edit is None and not named.isdisjoint(range(start, post.ends[number])):
            options, reason = [], LISTED_NAME
        steps.append(Step(start, post.ends[number], unit.kind, written, outcome, options, reason))
    return Explanation(result.text, steps)


def _options(unit: Unit, edit: Edit | None, posterior: list[float] | None) -> list[Option]:
    readings = unit.word.readings if unit.word is not None and unit.editable else []
    if edit is not None and edit.method in ("override", "name"):
        readings = []
    posterior = posterior or [reading.probability for reading in readings]
    # The likeliest reading is not chosen if it falls short of the minimum confidence.
    changed = edit is not None and edit.method != "case"
    chosen = best_of(posterior) if posterior and changed else 0
    options = [
        Option(one.text, one.method or "keep", one.probability, posterior[number], number == chosen)
        for number, one in enumerate(readings)
    ]
    if edit is not None and edit.method and not (changed and options):
        confidence = edit.confidence or 0.0
        options = [option._replace(chosen=False) for option in options]
        options.append(Option(edit.to, edit.method, confidence, confidence, True))
    return options
