import pytest
from playwright.sync_api import expect

from benchmarks.edits import saved
from tests.support.browser import PHONE, assert_accessible
from tests.support.copies import photo, write_copies


@pytest.fixture
def folder(tmp_path):
    return write_copies(tmp_path / "photos")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_finding_comparing_and_keeping_apart(indexed, page):
    page.goto("/duplicates")
    expect(page.get_by_text("No search yet")).to_be_visible()
    press(page, "Check 8 pictures")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    indexed.work()
    cats = page.locator(".group", has_text="cat.jpg")
    expect(cats.locator(".copy", has_text="Best")).to_contain_text("album/cat.jpg")
    assert_accessible(page)

    press(page, "Compare shared/cat-cropped.jpg")
    expect(page.locator(".sheet img")).to_have_count(2)
    whole, crop = (image.bounding_box() for image in page.locator(".sheet img").all())
    assert (crop["x"] - whole["x"]) / whole["width"] == pytest.approx(20 / 320, abs=0.003)
    page.get_by_label("2×").check()  # noqa: RUF001
    assert page.locator(".sheet").bounding_box()["width"] == pytest.approx(2 * whole["width"], 0.03)
    assert_accessible(page)
    page.keyboard.press("Escape")

    press(cats.locator(".copy", has_text="cropped"), "Not a duplicate")
    expect(cats.locator(".copy")).to_have_count(2)
    press(page, "Undo")
    expect(cats.locator(".copy")).to_have_count(3)
    press(cats, "Not duplicates")
    expect(cats).to_have_count(0)
    page.get_by_role("link", name="Not duplicates").click()
    expect(page.locator(".entry img")).to_have_count(3)
    press(page.locator(".entry"), "Undo")
    expect(page.get_by_text("Nothing is kept apart")).to_be_visible()
    page.get_by_role("link", name="Identical files").click()
    expect(page.locator(".entry")).to_contain_text("shared/rocket.jpg")


def test_removing_says_that_an_upload_is_erased(indexed, folder, open_page):
    indexed.upload(saved(photo("coffee.png").reduce(2)), "<b>cup.jpg")
    indexed.post("duplicates/search")
    indexed.work()
    page = open_page(**PHONE)
    page.goto("/duplicates")
    cups, dialog = page.locator(".group", has_text="coffee.jpg"), page.get_by_role("dialog")
    press(cups, "Keep only the best")
    expect(dialog).to_contain_text("<b>cup.jpg was uploaded. Lookalike holds its only copy")
    press(dialog, "Cancel")
    assert len(indexed.ids()) == 9
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press(cups, "Keep only the best")
    press(dialog, "Remove and erase")
    expect(page.locator("#search-state")).to_contain_text("1 group of copies")
    expect(cups).to_have_count(0)
    assert [path for path in indexed.ids() if "cup" in path or "coffee" in path] == [
        "album/coffee.jpg"
    ]
    assert (folder / "shared/coffee.webp").exists()
