"""The one place that knows the older formats. The rest of the package sees only the present one.

A change to the tables or to a record raises `FORMAT`, and adds a step to `schema` or `records`.
"""

from normsim.experiments.store.migrations.records import upgrade_record
from normsim.experiments.store.migrations.schema import FORMAT, upgrade_schema

__all__ = ["FORMAT", "upgrade_record", "upgrade_schema"]
