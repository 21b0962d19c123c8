"""What is in service for a language: a pack, and the user's lists."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lexicon_builder.refresh.options import Options
from stream_norm.errors import PackError
from stream_norm.names.name_list import NameList
from stream_norm.normalizer import Normalizer
from stream_norm.pack.manifest import read_manifest
from stream_norm.pack.pack import Pack
from stream_norm.pipeline.local_lexicons import local_names, local_overrides
from stream_norm.service.errors import LexiconError
from stream_norm.service.lexicons.fleet import current_pack, publish_pack, read_state
from stream_norm.settings import Settings


class Lists(NamedTuple):
    overrides: Mapping[str, str] = {}
    names: NameList = NameList([])

    def over(self, pack: Pack) -> Normalizer:
        return Normalizer(pack, overrides=self.overrides, names=self.names)

    def hold(self, key: str) -> bool:
        """Whether the user has had the last word on it."""
        found = self.names.terms.find(key)
        return key in self.overrides or any(one.end - one.start == len(key) for one in found)


class InService(NamedTuple):
    folder: Path
    lists: Lists

    @property
    def version(self) -> str:
        return read_manifest(self.folder).version


def without_fleet(settings: Settings) -> Settings:
    return settings.model_copy(update={"lexicon_topic": ""})


def in_service(settings: Settings, options: Options, scratch: Path) -> InService:
    """`--pack` stands in for a language that has none."""
    try:
        folder, overrides = current_pack(settings, options.lang, scratch)
    except PackError:
        if options.pack is None:
            raise
        folder, overrides = options.pack, local_overrides(settings.lexicon_dir, options.lang, None)
    names = read_state(settings).names().union(local_names(settings.lexicon_dir))
    return InService(folder, Lists(overrides, NameList(names)))


def publish_after(serving: str, folder: Path, settings: Settings, options: Options) -> str:
    """Publish `folder`, unless the fleet has meanwhile moved on from the version `serving`."""
    if (now := in_service(settings, options, folder.parent).version) != serving:
        raise LexiconError(
            f"the fleet went from {serving} to {now} meanwhile, so nothing was published; "
            "run the command again"
        )
    return publish_pack(settings, folder)
