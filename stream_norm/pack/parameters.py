"""The small, readable part of a pack: its rules and fitted weights."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Conventions:
    """The `[spelling]` table of a recipe; docs/packs.md describes each field."""

    alphabet: str
    vowels: str
    keyboard: list[str]
    folds: dict[str, str] = field(default_factory=dict)
    sounds: dict[str, str] = field(default_factory=dict)
    elisions: dict[str, str] = field(default_factory=dict)
    elided_before: str = ""
    clitics: list[str] = field(default_factory=list)
    compound_links: list[str] = field(default_factory=list)
    frozen_marks: str = ""
    ordinals: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    inclusive_endings: list[str] = field(default_factory=list)
    inclusive_suffixes: list[str] = field(default_factory=list)
    capitalised_nouns: bool = False


@dataclass(frozen=True)
class Noise:
    """How writers depart from the standard, as learned from pairs of words."""

    # What an edit costs, by its letters (`ing$>in$`) or else by its class (`doubling`).
    costs: dict[str, float]
    # Noisy letters and the standard ones that they may stand for; ^ and $ mark the word's ends.
    rewrites: list[list[str]]
    # The standard form of each squeezed slang word, so that `plsss` is understood like `pls`.
    aliases: dict[str, str]


@dataclass(frozen=True)
class Affixes:
    """The beginnings and endings that most often turn one standard word into another."""

    prefixes: list[str]
    suffixes: list[str]


@dataclass(frozen=True)
class Network:
    """Scores the candidates of unseen words. It has one hidden layer."""

    # The generators whose candidates it has learned to judge.
    generators: list[str]
    # By the name of a feature, its weight in each hidden unit.
    inputs: dict[str, list[float]]
    bias: list[float]
    output: list[float]


@dataclass(frozen=True)
class ContextWeights:
    """How a reading's prior, the language model and the facts about a token are combined."""

    prior: float
    language_model: float
    # Log odds for a change, by the name of a fact: for a non-standard word, and for a standard one.
    facts: dict[str, list[float]]
    # Log odds by `noisy TAB reading`, then by neighbour: `<previous` or `>next`.
    cues: dict[str, dict[str, float]] = field(default_factory=dict)
    contrast: float = 0.6
    # By method, the slope and the shift that turn the log odds of an edit into measured ones.
    calibration: dict[str, list[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class GuardLists:
    """The words that the guards go by."""

    never: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    negations: list[str] = field(default_factory=list)
    # The default least confidence. Without guards, an edit need only be more likely right than not.
    min_confidence: float = 0.5
