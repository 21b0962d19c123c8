"""Normalizes the `text` column of a table in Polars, and counts the words of its hashtags."""

import argparse
from pathlib import Path

import polars
import pyarrow

from stream_norm import Normalizer


def normalized(posts: polars.LazyFrame, normalizer: Normalizer) -> polars.LazyFrame:
    """The table with its `text` normalized, and with `edits` and `hashtags` beside it."""

    def details(texts: polars.Series | pyarrow.Array) -> polars.Series:
        return polars.Series(normalizer.normalize_column(texts, detailed=True))

    kind = details(pyarrow.array([], pyarrow.string())).dtype
    column = polars.col("text").map_batches(details, kind, is_elementwise=True)
    return posts.with_columns(column).unnest("text")


def top_hashtags(posts: polars.LazyFrame) -> polars.LazyFrame:
    """The number of posts for each tag, however it was written."""
    words = polars.col("hashtags").list.eval(polars.element().struct["words"]).list.unique()
    tags = posts.select(words.explode().alias("words")).drop_nulls()
    return tags.group_by("words").len("posts").sort("posts", "words", descending=[True, False])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("posts.csv"))
    parser.add_argument("--lang", default="en")
    options = parser.parse_args()

    if options.file.suffix == ".parquet":
        source = polars.scan_parquet(options.file)
    else:
        source = polars.scan_csv(options.file, infer_schema=False)
    table = normalized(source, Normalizer.load(options.lang))
    with polars.Config(fmt_str_lengths=80):
        print(table.select("text").head(10).collect())
        print(top_hashtags(table).head(10).collect())
