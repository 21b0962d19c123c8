"""What a worker serves, given its folder and the topic."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from stream_norm.errors import StreamNormError
from stream_norm.names.name_list import NameList
from stream_norm.normalizer import Normalizer
from stream_norm.overrides.entries import lexicon_version
from stream_norm.pipeline.normalizers import OTHER_LANGUAGES, make_normalizer
from stream_norm.service.lexicons.fleet import on_topic
from stream_norm.service.lexicons.folder import LocalLexicons, read_folder
from stream_norm.service.lexicons.published import PublishedLexicons, read_published
from stream_norm.settings import Settings


def combined(
    settings: Settings,
    local: LocalLexicons,
    published: PublishedLexicons,
    serving: Mapping[str, Normalizer],
) -> dict[str, Normalizer]:
    """The topic's pack wins over the folder's; the folder's overrides win over the topic's.

    The names of both count. Those of `serving` that have not changed are used again.
    """
    packs = {lang: entry.pack for lang, entry in local.by_language.items() if entry.pack}
    packs |= published.packs
    listed = published.names.union(local.names)
    last = serving.get(OTHER_LANGUAGES)
    names = last.names if last and listed == set(last.names.names) else NameList(listed)
    built = {}
    for lang in {OTHER_LANGUAGES, *packs, *published.overrides, *local.by_language}:
        pack, overrides = packs.get(lang), published.overrides.get(lang, {})
        if lang in local.by_language:
            overrides = overrides | local.by_language[lang].overrides
        if pack or overrides or lang == OTHER_LANGUAGES:
            current = serving.get(lang)
            version = lexicon_version(pack.version if pack else None, overrides, names.names)
            if current is None or current.version != version:
                current = make_normalizer(settings, pack, overrides, names)
            built[lang] = current
    return built


def fleet_normalizers(settings: Settings) -> dict[str, Normalizer]:
    """What a worker with these settings would serve if it started now."""
    with ThreadPoolExecutor(1) as loader:
        published = on_topic(
            settings, lambda topic: read_published(topic, PublishedLexicons(), loader), create=False
        )
    local = read_folder(settings.lexicon_dir, LocalLexicons({}, [], []))
    if local.problems:
        raise StreamNormError("; ".join(local.problems))
    return combined(settings, local, published, {})
