from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_an_empty_history_leads_to_the_search(page):
    page.goto("/history")
    expect(page.get_by_role("main").get_by_role("link")).to_have_attribute("href", "./")
    assert_accessible(page)
