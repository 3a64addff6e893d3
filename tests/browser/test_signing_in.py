"""Keys, roles and shared links, as the pages present them."""

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_KEY
from tests.support.browser import assert_accessible
from tests.support.search_page import (
    button,
    expect_tally,
    expect_title,
    mark,
    parameter,
    saved_marks,
)


def test_a_shared_link_survives_signing_in_and_a_change_starts_a_copy(open_page, indexed, console):
    console.allow("401")
    query, first, second, *_ = indexed.ids().values()
    shared = indexed.log_session(query, {first: True})
    page = open_page(key=None)
    page.goto(f"/?session={shared}")
    page.get_by_label("Key").fill("a wrong one")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("unknown")
    assert_accessible(page)
    page.get_by_label("Key").fill(indexed.new_key())
    page.keyboard.press("Enter")

    expect_tally(page, 1, 0)
    expect(page.get_by_role("link", name="Admin")).to_have_count(0)
    expect(page.locator("#delete, #drop-to-add")).to_have_count(0)
    mark(page, second, "irrelevant")
    assert saved_marks(page, indexed) == {first: True, second: False}
    assert parameter(page, "session") != shared
    assert len(indexed.get(f"sessions/{shared}")["judgements"]) == 1

    button(page, "Account").click()
    button(page, "Sign out").click()
    expect_title(page, "Sign in")
    assert page.goto("/").status == 401


class TestInPublicUnderAPath:
    @pytest.fixture
    def service(self, start_service):
        return start_service(public=True, root_path="/pictures")

    def test_a_visitor_marks_and_then_follows_the_sign_in_link(self, open_page, indexed):
        query, other, *_ = indexed.ids().values()
        page = open_page(key=None)
        page.goto(f"/pictures/?image={query}")
        mark(page, other)
        assert saved_marks(page, indexed) == {other: True}
        page.get_by_role("link", name="History").click()
        expect(page.get_by_role("link", name="Resume")).to_have_count(1)

        page.goto(f"/pictures/sign-in#key={ADMIN_KEY}")
        expect(page.get_by_role("link", name="Admin")).to_be_visible()
        assert page.url.endswith("/pictures/")
