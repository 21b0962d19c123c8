"""The `lexicon-builder` command."""

import sys

from stream_norm.cli.application import make_application

try:
    from lexicon_builder.commands.adapt import adapt
    from lexicon_builder.commands.build import build
    from lexicon_builder.commands.evaluate import cross_validate, evaluate
    from lexicon_builder.commands.mine import mine
    from lexicon_builder.commands.refresh import refresh
except ModuleNotFoundError as error:
    sys.exit(
        f"lexicon-builder: {error.name} is missing: install the extra, pip install '.[builder]'"
    )

app = make_application("lexicon-builder", "Build, adapt, refresh and measure stream-norm's packs.")
for command in (build, mine, adapt, refresh, evaluate, cross_validate):
    app.command()(command)
