"""`make test-spark` runs this. It needs Java, and Spark is too large for every install."""

import os
import subprocess
import sys

import pyarrow as pa
from pyarrow import parquet

from tests.examples.test_columns import EXAMPLES, POSTS, TEXTS


def test_spark(tmp_path):
    table = pa.table(
        {"id": [1, 2, 3, 4], "text": [*POSTS, "u"], "lang": ["en-GB", "en", None, "nl"]}
    )
    parquet.write_table(table, tmp_path / "in.parquet")
    command = [sys.executable, EXAMPLES / "spark_backfill.py", "in.parquet", "out"]
    variables = {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    variables["PYSPARK_SUBMIT_ARGS"] = (
        "--master local[1] --conf spark.ui.enabled=false "
        "--driver-java-options -XX:TieredStopAtLevel=1 pyspark-shell"
    )
    subprocess.run(command, cwd=tmp_path, env=os.environ | variables, check=True)
    result = parquet.read_table(tmp_path / "out").sort_by("id")
    assert result.to_pydict() == table.to_pydict() | {"text": [*TEXTS, "u"]}
