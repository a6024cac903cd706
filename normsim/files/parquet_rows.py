"""The rows of a Parquet file, with the values that the same data would have in JSON."""

import json
from pathlib import Path

from normsim.errors import InputError, require_extra
from normsim.files.rows import JSON, Row, Table

PARQUET_SUFFIXES = (".parquet", ".pq")


def parquet_table(path: Path, max_bytes: int) -> Table:
    """Every row. `max_bytes` limits the data's size before compression."""
    require_extra("parquet", "reading Parquet", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > max_bytes:
                raise InputError(f"unpacked, it is over the limit of {max_bytes:,} bytes")
            table = file.read()
        # As a Python float, the float32 nearest to 0.1 would read 0.10000000149.
        columns = [c.cast(pa.string()) if c.type == pa.float32() else c for c in table.columns]
        rows = pa.table(columns, table.column_names).to_pylist(maps_as_pydicts="strict")
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(f"it cannot be read as Parquet: {error}") from None
    if len(set(table.column_names)) < len(columns):
        raise InputError("two of its columns have one name; rename one")
    rows = JSON.decode(json.dumps(rows, default=_as_text))
    return Table([Row(f"row {n}", r.items()) for n, r in enumerate(rows, 1) if any(r.values())])


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
