"""What the benchmarks share: the recipes, their held-out text, and Markdown tables."""

from pathlib import Path

from lexicon_builder.commands.options import DEFAULT_CACHE
from lexicon_builder.recipe import read_recipe
from lexicon_builder.sources.labelled import read_labelled
from lexicon_builder.sources.preparation import prepare_texts

RECIPES = Path(__file__).parent.parent / "conf" / "recipes"


def recipe_of(name, *changes):
    return read_recipe(RECIPES / f"{name}.toml", list(changes))


def held_out(data, lang, part="posts"):
    """The `posts`, `clean` or `prose` lines that the language's pack was not built from."""
    recipe = recipe_of(lang)
    lines = list(prepare_texts(recipe, Path(data), DEFAULT_CACHE).lines(f"held-out-{part}"))
    fitted = {post.text for post in read_labelled(recipe.labelled, lines) if not post.is_measured}
    return [line for line in lines if line not in fitted]


def print_row(*cells):
    print(
        "|",
        " | ".join(f"{c:.1f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def print_heading(*names):
    print()
    print_row(*names)
    print("|---" * len(names) + "|")


def labelled(data, lang):
    """The model-labelled posts that the language's pack was not fitted on."""
    recipe = recipe_of(lang)
    posts = prepare_texts(recipe, Path(data), DEFAULT_CACHE).lines("held-out-posts")
    return [post for post in read_labelled(recipe.labelled, posts) if post.is_measured]
