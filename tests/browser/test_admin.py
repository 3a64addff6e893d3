from playwright.sync_api import expect

from lookalike.workflows.features import take_out_of_service
from tests.support.api import bearer
from tests.support.browser import PHONE, assert_accessible
from tests.support.pictures import write_collection
from tests.support.search_page import button, expect_grid, mark, saved_marks, tile


def go_to(page, section):
    page.get_by_role("navigation", name="Admin").get_by_role("link", name=section).click()
    expect(page.locator(".section-body:visible")).to_have_count(1)


def row(page, name):
    return page.get_by_role("listitem").filter(has=page.get_by_text(name, exact=True))


def press(within, label):
    within.get_by_role("button", name=label).click()


def test_search_mark_refine_retrain_and_see_the_new_version_rank(page, service, tmp_path):
    service.add_folder(write_collection(tmp_path / "photos", each=5))
    query = service.ids()["across/0.jpg"]
    service.simulate_sessions(14, key=service.new_key("Simulated"))
    page.goto("/")
    tile(page, query).get_by_role("link").click()
    expect_grid(page, untrained := service.search(image_id=query))
    alike = service.ids(folder="across").values()
    liked = next(key for key in untrained if key in alike)
    disliked = next(key for key in untrained if key not in alike)
    mark(page, liked)
    mark(page, disliked, "irrelevant")
    button(page, "Refine").click()
    expect_grid(page, service.search(image_id=query, relevant=[liked], irrelevant=[disliked]))
    assert saved_marks(page, service) == {liked: True, disliked: False}

    page.get_by_role("link", name="Admin").click()
    go_to(page, "Feedback")
    press(card := page.locator(".session-card").nth(1), "Exclude")
    expect(card).to_contain_text("Left out of training")
    go_to(page, "Learning")
    page.get_by_role("combobox", name="Learner").select_option("lrml")
    press(page, "Retrain")
    expect(page.locator("#run")).to_contain_text("Version 2 is waiting")
    service.work()
    expect(page.locator("#run")).to_contain_text("Version 2 is live. Learned from 14 sessions")
    expect(page.locator(".quality-plot .dot.active")).to_have_count(1)
    expect(page.locator("#weights")).to_contain_text("classic100%")
    assert_accessible(page)

    page.goto(f"/?image={query}")
    expect_grid(page, trained := service.search(image_id=query, metric=2))
    assert sum(map(trained.index, set(alike) - {query})) < sum(
        map(untrained.index, set(alike) - {query})
    )

    page.goto("/admin#learning")
    row(page, "Version 1").get_by_role("link", name="Compare").click()
    page.get_by_label("File name, caption or field").fill("across/0")
    button(page, "Find").click()
    for side, ranking in (("left", untrained), ("right", trained)):
        links = "".join(
            f':has(> [data-id="{key}"]:nth-child({at}))' for at, key in enumerate(ranking, 1)
        )
        expect(page.locator(f"#{side}-results ol{links}")).to_be_visible()
    assert_accessible(page)
    go_to(page, "Learning")
    press(page, "Roll back")
    expect(row(page, "Version 1")).to_contain_text("Active")
    assert service.search(image_id=query) == untrained


def test_folders_and_features_on_a_phone(open_page, service, folder, console):
    (folder / "<b>.jpg").write_bytes(b"")
    page = open_page(**PHONE, color_scheme="dark")
    page.goto("/admin")
    console.allow("422")
    for path, outcome in ((folder / "typo", "No such file"), (folder, "Looking for files")):
        page.get_by_label("Path of a folder").fill(str(path))
        press(page, "Add folder")
        expect(page.locator("body")).to_contain_text(outcome)
    service.work()
    expect(row(page, "<b>.jpg")).to_contain_text("The file is empty")

    moved = folder.rename(folder.with_name("moved"))
    press(page, "Rescan")
    expect(row(page, str(folder))).to_contain_text("Scanning")
    service.work()
    expect(row(page, str(folder))).to_contain_text("Offline")
    assert_accessible(page)
    press(page, "Relocate")
    page.get_by_label("New path").fill(str(moved))
    page.keyboard.press("Enter")
    expect(row(page, str(moved))).to_be_visible()

    go_to(page, "Features")
    page.get_by_role("switch", name="lbp").click()
    expect(row(page, "lbp")).to_contain_text("0 of 12")
    take_out_of_service(service.installation, "lbp", "It cannot be loaded.")
    expect(row(page, "lbp")).to_contain_text("It cannot be loaded.")
    assert_accessible(page)
    press(page, "Try again")
    expect(row(page, "lbp")).to_contain_text("Filling in")
    service.work()
    expect(row(page, "lbp")).to_contain_text("Ready")
    expect(page.get_by_role("switch", name="lbp")).to_be_checked()

    service.call("DELETE", "images/1")
    go_to(page, "Collection")
    expect(row(page, "across/0.jpg")).to_be_visible()
    assert_accessible(page)
    press(page, "Restore")
    expect(page.locator("#deleted-card")).to_contain_text("None are left")
    service.work()
    expect(page.locator("#figures")).to_contain_text("Pictures12")
    press(page, "Remove")
    press(page.get_by_role("dialog"), "Remove")
    expect(page.locator("#figures")).to_contain_text("Pictures0")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_a_key_is_shown_once_and_can_be_excluded_and_revoked(page, service):
    page.goto("/admin#keys")
    page.get_by_role("textbox", name="Name").fill("Reading room")
    press(page, "Create key")
    key = page.get_by_role("textbox", name="Key", exact=True).input_value()
    link = page.get_by_role("textbox", name="Sign-in link").input_value()
    assert link == page.url.replace("admin#keys", f"sign-in#key={key}")
    assert_accessible(page)
    press(page, "Close")
    assert service.send("GET", "status", key=key).status_code == 200
    assert service.http.get("/admin", headers=bearer(key)).status_code == 401

    press(row(page, "Reading room"), "Exclude marks")
    expect(row(page, "Reading room")).to_contain_text("Left out of training")
    expect(page.get_by_role("button", name="Include marks")).to_be_focused()
    press(page, "Revoke")
    press(page.get_by_role("dialog"), "Revoke")
    expect(row(page, "Reading room")).to_contain_text("No access")
    assert service.send("GET", "status", key=key).status_code == 401


def test_fields_and_feedback_go_in_and_out(page, indexed, console, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("File name\ttitle\nacross\\0.jpg\tCafé\n1.jpg\tx\n", "utf-16")
    indexed.simulate_sessions(1)
    page.goto("/admin#transfer")
    page.get_by_label("CSV file").set_input_files(sheet)
    console.allow("422")
    press(page, "Import fields")
    expect(report := page.locator("#fields-report")).to_contain_text("not utf-8 text")
    page.get_by_label("Encoding").select_option("utf-16")
    press(page, "Check only")
    expect(report).to_contain_text("1 of 2 rows would be imported")
    expect(report.get_by_role("row").last).to_contain_text("Several pictures match")
    assert indexed.get("fields")["items"] == []
    assert_accessible(page)
    press(page, "Import fields")
    expect(report).to_contain_text("Imported 1 of 2 rows")
    assert indexed.get("fields")["items"] == [{"name": "title", "values": ["Café"]}]

    with page.expect_download() as download:
        page.get_by_role("link", name="Export log").click()
    page.get_by_label("JSON Lines file").set_input_files(download.value.path())
    press(page, "Import log")
    expect(page.locator("#feedback-report")).to_have_text("0 sessions added, 1 already here.")
