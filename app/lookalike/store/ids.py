"""Many ids at once, passed as one value: a parameter or a row for each is several times slower."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Text, bindparam, cast, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from lookalike.arrays import Indices
from lookalike.store.database import Query


def ascending(connection: Connection, query: Query) -> Indices:
    """The ids that a query of one column gives."""
    (ids,) = query.subquery().c
    text = connection.scalar(select(func.aggregate_strings(cast(ids, Text), " ")))
    return np.sort(np.fromstring(text or "", np.int64, sep=" "))


def is_listed(column: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether it is among the ids in the parameter `ids`, whose value `listed` makes."""
    return column.op("IN", is_comparison=True)(_Elements(bindparam("ids", "[]", Text)))


def listed(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


class _Elements(FunctionElement[int]):
    inherit_cache = True


@compiles(_Elements, "sqlite")
def _on_sqlite(element: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(element.clauses, **options)}))"


@compiles(_Elements, "postgresql")
def _on_postgresql(element: _Elements, compiler: SQLCompiler, **options: Any) -> str:
    array = compiler.process(element.clauses, **options)
    return f"(SELECT unnest(translate({array}, '[]', '{{}}')::bigint[]))"
