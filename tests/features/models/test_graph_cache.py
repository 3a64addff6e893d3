import pytest

from lookalike.features.models.graph_cache import cached_graph

GRAPH = bytes(range(256)) * 8


def never():
    pytest.fail("The graph was built again.")


def test_a_graph_is_built_once(graphs):
    assert cached_graph("model", "recipe", lambda: GRAPH) == GRAPH
    assert cached_graph("model", "recipe", never) == GRAPH


def test_a_new_recipe_replaces_the_old_graph(graphs):
    cached_graph("model", "old", lambda: GRAPH)
    assert cached_graph("model", "new", lambda: b"newer") == b"newer"
    [file] = graphs.iterdir()
    assert file.stat().st_size < len(GRAPH)


@pytest.mark.parametrize(
    "damage",
    [
        lambda kept: b"",
        lambda kept: kept[: len(kept) // 2],
        lambda kept: kept[:1000] + bytes([kept[1000] ^ 1]) + kept[1001:],
    ],
    ids=["emptied", "cut short", "one bit flipped"],
)
def test_a_damaged_graph_is_rebuilt(graphs, damage):
    cached_graph("model", "recipe", lambda: GRAPH)
    [file] = graphs.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cached_graph("model", "recipe", lambda: GRAPH) == GRAPH
    assert cached_graph("model", "recipe", never) == GRAPH


def test_a_cache_that_cannot_be_written_stops_nothing(graphs, caplog):
    graphs.parent.write_text("A file, where a folder should be.")
    assert cached_graph("model", "recipe", lambda: GRAPH) == GRAPH
    assert "Could not keep the model graph" in caplog.text
