"""Matching text alike on both databases, each in the way that is quick there."""

from sqlalchemy import ColumnElement, Connection, func


def is_under(connection: Connection, path: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """Whether a path starts with a prefix that ends in a slash. Both forms use an index."""
    if connection.dialect.name == "postgresql":
        return func.starts_with(path, prefix)
    # LIKE would ignore case. "0" follows "/".
    return (path >= prefix) & (path < f"{prefix[:-1]}0")


def has_word(connection: Connection, text: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """In any case."""
    if connection.dialect.name == "sqlite" and word.isascii():
        # LIKE folds ASCII by itself, which spares a call of Python's lower() for each row.
        return text.contains(word, autoescape=True)
    return text.is_not(None) & text.icontains(word, autoescape=True)
