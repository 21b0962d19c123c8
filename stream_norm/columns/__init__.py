"""Arrow columns and the types of a record's fields. All of it needs the `parquet` extra."""
