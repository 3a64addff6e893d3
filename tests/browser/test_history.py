from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.search_page import expect_grid, expect_tally, mark, saved_marks


def test_a_past_search_is_resumed_with_its_marks_and_filter(page, indexed):
    page.goto("/history")
    expect(page.get_by_role("link", name="Start a search")).to_be_visible()

    ids = indexed.ids()
    query, first, second, third = ids["across/0.jpg"], *(ids[f"rising/{n}.jpg"] for n in range(3))
    indexed.post(
        "sessions",
        query={"image_id": query},
        judgements=[{"image_id": first, "relevant": True}],
        filter={"folder": "rising"},
    )
    page.reload()
    expect(page.locator(".session-card")).to_contain_text("1 relevant")
    assert_accessible(page)

    page.get_by_role("link", name="Resume").click()
    expect_tally(page, 1, 0)
    ranked = indexed.search(image_id=query, relevant=[first], filter={"folder": "rising"})
    expect_grid(page, ranked)
    assert set(ranked) == {second, third}
    mark(page, second, "irrelevant")
    assert saved_marks(page, indexed) == {first: True, second: False}
    assert indexed.get("status")["sessions"] == 1
