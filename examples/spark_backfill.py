"""Normalizes the `text` column of a Parquet archive in Spark. The other columns pass through.

Posts whose `lang` column does not name the language are only masked.
"""

import argparse
from collections.abc import Iterator

import pyarrow
from pyspark.sql import DataFrame, SparkSession, functions

from stream_norm import Normalizer


def normalized(posts: DataFrame, lang: str | None) -> DataFrame:
    """With no language, it only masks."""

    def normalize(batches: Iterator[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        # This runs on an executor, once for each partition.
        normalizer = Normalizer.load(lang) if lang else Normalizer(None)
        for batch in batches:
            at = batch.schema.get_field_index("text")
            yield batch.set_column(at, "text", normalizer.normalize_column(batch["text"]))

    return posts.mapInArrow(normalize, posts.schema)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", help="a Parquet file or folder")
    parser.add_argument("output", help="a new folder")
    parser.add_argument("--lang", default="en")
    options = parser.parse_args()

    with SparkSession.builder.appName("stream-norm backfill").getOrCreate() as spark:
        posts = spark.read.parquet(options.archive)
        tag = functions.col("lang") if "lang" in posts.columns else functions.lit(options.lang)
        is_ours = functions.regexp_extract(functions.lower(tag), "[a-z]+", 0).eqNullSafe(
            options.lang
        )
        ours, others = (
            normalized(posts.where(is_ours), options.lang),
            normalized(posts.where(~is_ours), None),
        )
        ours.union(others).write.parquet(options.output)
