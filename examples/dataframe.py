"""Normalizes the `text` column of a CSV file in pandas, and counts the replacements."""

import argparse
from pathlib import Path

import pandas

from stream_norm import Edit, Normalizer


def normalize_column(
    texts: pandas.Series, normalizer: Normalizer
) -> tuple[pandas.Series, pandas.DataFrame]:
    """The normalized texts, and a row for each edit. Both have the index of `texts`."""
    results = texts.map(normalizer.normalize, na_action="ignore")
    edits = results.dropna().map(lambda result: result.edits).explode().dropna()
    return (
        results.map(lambda result: result.text, na_action="ignore"),
        pandas.DataFrame(edits.tolist(), index=edits.index, columns=Edit._fields),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=Path(__file__).with_name("posts.csv"))
    parser.add_argument("--lang", default="en")
    options = parser.parse_args()

    # By default pandas would round long ids, and take the post "NA" for a missing value.
    posts = pandas.read_csv(options.file, dtype=str, keep_default_na=False, na_values=[""])
    posts["normalized"], edits = normalize_column(posts["text"], Normalizer.load(options.lang))
    print(posts.head(10).to_string(index=False), end="\n\n")
    print(edits[edits["kind"] == "word"].value_counts(["original", "to"]).head(10).to_string())
