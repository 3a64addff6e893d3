import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lookalike.errors import InvalidInputError
from lookalike.workflows.transfer.columns import as_cell, from_cell, tidy
from lookalike.workflows.transfer.sheet import Sheet

CLEAN = 'path,title,year\na/é.jpg,"Crane, ""old""\nquay",1931\nb.jpg,Café,\n'
SEMICOLONS = 'path;title;year\na/é.jpg;"Crane, ""old""\nquay";1931\nb.jpg;Café;\n'
ROWS = [
    ("a/é.jpg", {"title": 'Crane, "old"\nquay', "year": "1931"}),
    ("b.jpg", {"title": "Café", "year": None}),
]


def read(content, encoding="utf-8", key=None):
    return [(row.key, row.fields) for row in Sheet(io.BytesIO(content), encoding, key)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        f"sep=;\n{SEMICOLONS}",
        f"Harbour, 1930s,,\n,,\n{CLEAN},,\n\n",
        CLEAN.replace("path,title,year", " File Name , title,year,,"),
        CLEAN.removesuffix(",\n"),
        CLEAN.replace("b.jpg", "path,title,year\nb.jpg"),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(text):
    assert read(text.encode()) == ROWS


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_asked_for_and_never_guessed(encoding):
    with pytest.raises(InvalidInputError, match=r"not utf-8 text.*utf-16.*cp1252"):
        read(CLEAN.encode(encoding))
    assert read(CLEAN.encode(encoding), encoding) == ROWS


def test_the_key_column_can_be_named():
    content = CLEAN.replace("path", "Scan no.").encode()
    with pytest.raises(InvalidInputError, match="No column says which picture"):
        read(content)
    assert read(content, key="scan no.") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No column says"),
        ("path,a,a\n", "Line 1: 2 columns are named 'a'"),
        ("path,a=b\n", "Line 1: a field's name"),
        (f"{CLEAN}c.jpg,Salt, pepper,1940\n", "Line 5: '1940' is in column 4"),
        (f'{CLEAN}c.jpg,"Open,1940\nd.jpg,x,y\n', "Line 5: a quoted cell does not end"),
        (f"{CLEAN}c.jpg,{'x' * 40_000},\n", "Line 5: a cell has more than 32,767"),
    ],
    ids=range(6),
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InvalidInputError, match=message):
        read(text.encode())


@settings(derandomize=True, max_examples=200)
@given(st.text("'=+-@ \t1.a", max_size=5).map(tidy))
def test_a_cell_is_no_formula_and_reads_back_as_it_was(text):
    cell = as_cell(text)
    assert from_cell(cell) == text
    if cell.startswith(tuple("=+-@")):
        float(cell)
