from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible
from tests.support.search_page import (
    button,
    expect_grid,
    expect_tally,
    expect_title,
    find,
    mark,
    parameter,
    saved_marks,
    tile,
)


def open_results(page, service):
    query = service.ids()["across/0.jpg"]
    page.goto(f"/?image={query}")
    expect_grid(page, ranked := service.search(image_id=query))
    return query, ranked


def test_click_mark_undo_refine_and_come_back(page, indexed):
    ids = indexed.ids()
    query = ids["across/0.jpg"]
    page.goto("/")
    tile(page, query).get_by_role("link").click()
    expect_grid(page, ranked := indexed.search(image_id=query))
    assert indexed.get("status")["sessions"] == 0

    mark(page, ranked[1])
    mark(page, ranked[3], modifiers=["Shift"])
    mark(page, ranked[2], "irrelevant")
    assert saved_marks(page, indexed) == {ranked[1]: True, ranked[2]: False, ranked[3]: True}
    assert indexed.get(f"sessions/{parameter(page, 'session')}")["shown"] == ranked
    assert_accessible(page)

    button(page, "Undo").click()
    button(page, "Undo").click()
    mark(page, ranked[8])
    mark(page, ranked[1])
    mark(page, ranked[0], "irrelevant")
    assert saved_marks(page, indexed) == {ranked[8]: True, ranked[0]: False}

    button(page, "Refine").click()
    refined = indexed.search(image_id=query, relevant=[ranked[8]], irrelevant=[ranked[0]])
    expect_grid(page, refined)
    page.go_back()
    expect_grid(page, ids.values())
    page.go_forward()
    expect_grid(page, refined)
    page.reload()
    expect_grid(page, refined)
    expect_tally(page, 1, 1)


def test_the_keyboard_does_it_all(page, indexed):
    query, ranked = open_results(page, indexed)
    for key in ["ArrowRight", "y", "n", "ArrowRight", "ArrowRight", "Shift+N", "y", "u"]:
        page.keyboard.press(key)
    assert saved_marks(page, indexed) == {ranked[0]: True} | dict.fromkeys(ranked[1:5], False)

    page.keyboard.press("r")
    refined = indexed.search(image_id=query, relevant=ranked[:1], irrelevant=ranked[1:5])
    expect_grid(page, refined)
    expect(tile(page, refined[0]).get_by_role("link")).to_be_focused()
    page.keyboard.press("Enter")
    expect_grid(page, indexed.search(image_id=refined[0]))

    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("sunny")
    expect(page.get_by_role("searchbox")).to_have_value("sunny")
    expect_tally(page, 0, 0)


def test_several_examples_for_and_against(page, indexed):
    ids = indexed.ids()
    first, second, against = ids["across/0.jpg"], ids["across/1.jpg"], ids["upright/2.jpg"]
    page.goto("/")
    mark(page, first)
    expect_title(page, "Pick examples")
    tile(page, second).get_by_role("link").click()
    find(page, "upright")
    expect(page.locator(".tile")).to_have_count(3)
    mark(page, against, "irrelevant")
    button(page, "Search").click()
    expect_grid(page, indexed.search(image_id=first, relevant=[second], irrelevant=[against]))


def test_marks_outlast_an_outage(page, indexed, console):
    console.allow("ERR_FAILED")
    _, ranked = open_results(page, indexed)
    page.route("**/sessions", lambda route: route.abort())
    mark(page, ranked[0])
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    mark(page, ranked[1], "irrelevant")
    expect(button(page, "Not saved: retry")).to_be_visible()
    page.unroute("**/sessions")
    button(page, "Retry").click()
    assert saved_marks(page, indexed) == {ranked[0]: True, ranked[1]: False}
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_picture_deleted_meanwhile_costs_only_its_own_mark(page, indexed, console):
    console.allow("404")
    _, ranked = open_results(page, indexed)
    indexed.call("DELETE", f"images/{ranked[0]}")
    mark(page, ranked[0])
    mark(page, ranked[1])
    assert saved_marks(page, indexed)[ranked[1]] is True


def test_on_a_phone_in_the_dark(open_page, indexed):
    page = open_page(**PHONE, color_scheme="dark")
    _, ranked = open_results(page, indexed)
    tile(page, ranked[0]).locator(".relevant").tap()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    tile(page, ranked[1]).get_by_role("link").tap()
    button(page.get_by_role("dialog"), "Irrelevant").tap()
    button(page, "Close").tap()
    assert saved_marks(page, indexed) == {ranked[0]: True, ranked[1]: False}
