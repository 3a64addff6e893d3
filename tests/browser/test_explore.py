import re

import pytest
from playwright.sync_api import expect

from tests.support.api import wait_for
from tests.support.browser import PHONE, assert_accessible


@pytest.fixture
def clustered(indexed):
    indexed.post("clusterings", k=3)
    indexed.work()
    return indexed.get("clusterings/latest")


def camera(page):
    """The cell at the top left corner, and a cell's side in pixels."""
    read = (
        "(map) => ['--left', '--top', '--scale'].map((name) => +map.style.getPropertyValue(name))"
    )
    return page.get_by_role("application").evaluate(read)


def test_an_admin_clusters_names_and_opens_a_cluster(page, indexed):
    page.goto("/explore")
    page.get_by_role("button", name="Choose how many").click()
    page.get_by_label("Number of clusters").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Clustering")
    indexed.work()
    expect(page.locator(".cluster")).to_have_count(2)

    name = "<img src=x> & stripes"
    page.get_by_role("button", name="Rename").first.click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name=name).click()
    expect(page.locator(".chip")).to_contain_text(name)
    largest = indexed.get("clusterings/latest")["clusters"][0]
    expect(page.locator(".tile")).to_have_count(largest["size"])


def test_the_map_answers_to_mouse_and_keyboard_and_back_returns_to_it(page, indexed, clustered):
    cells = indexed.get("clusterings/1/map", width=5, height=3)["items"]
    page.set_viewport_size({"width": 700, "height": 500})
    page.goto("/explore#map")
    expect(page.locator(".map-tile")).to_have_count(12)
    whole = camera(page)[2]
    page.mouse.move(350, 300)
    page.mouse.wheel(0, -250)
    wait_for(lambda: camera(page)[2] == pytest.approx(2 * whole))
    before = camera(page)
    page.mouse.down()
    page.mouse.move(300, 300)
    page.mouse.up()
    assert camera(page)[0] == pytest.approx(before[0] + 50 / before[2])
    expect(page.locator("#map-card")).to_be_empty()

    page.keyboard.press("0")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("+")
    chosen = cells[6]
    expect(page.locator("#map-card img")).to_have_attribute("src", chosen["thumbnail_url"])
    assert_accessible(page)
    left_at = camera(page)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(f"image={chosen['id']}"))
    page.go_back()
    expect(page.locator(".map-tile").first).to_be_attached()
    assert camera(page) == pytest.approx(left_at, abs=0.02)


def test_a_searcher_pinches_and_taps_on_a_phone(open_page, indexed, clustered):
    page = open_page(indexed.new_key(), **PHONE)
    page.goto("/explore")
    page.get_by_role("link", name="Show on the map").first.tap()
    card = page.locator("#map-card")
    expect(card).to_contain_text(f"Cluster {clustered['clusters'][0]['id']}")
    expect(page.locator("#again, .cluster button")).to_have_count(0)
    card.get_by_role("button", name="Close").tap()

    scale = camera(page)[2]
    screen = page.context.new_cdp_session(page)
    for kind, gaps in ("touchStart", (-40, 40)), ("touchMove", (-60, 60)), ("touchEnd", ()):
        fingers = [{"x": 195 + gap, "y": 400} for gap in gaps]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert camera(page)[2] == pytest.approx(1.5 * scale)
    page.get_by_role("button", name="Show it all").tap()
    page.get_by_role("application").tap()
    middle = indexed.get("clusterings/1/map", x=2, y=1, width=1, height=1)["items"][0]
    expect(card.locator("img")).to_have_attribute("src", middle["thumbnail_url"])
