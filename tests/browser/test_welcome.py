"""Getting pictures into the collection."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.pictures import jpeg
from tests.support.search_page import button, drop, expect_grid, expect_title


def test_add_a_folder(page, service, folder, console):
    console.allow("422|404")
    page.goto("/")
    expect_title(page, "Start with some pictures")
    assert_accessible(page)
    path = page.get_by_label("Path of a folder")
    path.fill(str(folder / "absent"))
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("absent")
    path.fill(str(folder))
    button(page, "Add").click()
    expect(page.get_by_text("Reading the first pictures")).to_be_visible()
    service.work()
    expect_grid(page, service.ids().values())


def test_drop_files(page, service, console):
    console.allow("422")
    page.goto("/")
    expect_title(page, "Start with some pictures")
    drop(page, "#drop-to-add", {"a.jpg": jpeg(1), "empty.jpg": b"", "b.jpg": jpeg(2)})
    expect(page.get_by_text("Added 2 pictures.")).to_be_visible()
    expect_grid(page, service.ids().values())
    button(page, "See why").click()
    expect(page.get_by_role("dialog")).to_contain_text("empty.jpg")
    button(page, "Close").click()
    drop(page, "#drop-to-add", {"again.jpg": jpeg(1)})
    expect(page.get_by_text("1 picture was already in the collection.")).to_be_visible()


def test_load_the_samples(page):
    page.goto("/")
    button(page, "Load sample photos").click()
    expect(page.get_by_role("link", name="astronaut.png")).to_be_visible()
    expect(page.get_by_role("link", name="text.png")).to_be_visible()
