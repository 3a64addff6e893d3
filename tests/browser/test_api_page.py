import json
import os
import shutil
import subprocess

from playwright.sync_api import expect

from tests.support.api import ADMIN_KEY
from tests.support.browser import assert_accessible
from tests.support.pictures import jpeg
from tests.support.require import require


def test_anyone_can_read_every_call_and_a_key_can_try_them(open_page, service, console, tmp_path):
    page = open_page(key=None)
    page.goto("/docs#put_entry")
    call = page.locator("#put_entry")
    expect(call).to_contain_text("Admin key")
    (tmp_path / "it's.jpg").write_bytes(jpeg(1))
    call.get_by_label("external_id").fill("a/b c")
    call.get_by_label("file").set_input_files(tmp_path / "it's.jpg")
    call.get_by_label("fields").fill('{"note": "it\'s $HOME"}')
    console.allow("401")
    for key, status in (("", "401"), (ADMIN_KEY, "201")):
        page.get_by_label("Key to try calls with").fill(key)
        call.get_by_role("button", name="Send").click()
        expect(call.locator(".trial .badge")).to_contain_text(status)
    answer = json.loads(call.locator(".answer").inner_text())
    assert (answer["external_id"], answer["fields"]) == ("a/b c", {"note": "it's $HOME"})
    assert_accessible(page)
    command = call.locator("pre").first.inner_text()

    paths = service.http.get("/openapi.json").json()["paths"]
    page.locator(".operation").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
    expect(page.locator(".trial")).to_have_count(sum(map(len, paths.values())))
    page.get_by_label("Find a call").fill("patch catalogue")
    expect(page.locator(".operation:visible")).to_have_id("change_fields")

    require(shutil.which("curl"), "curl is not on PATH")
    environment = {"KEY": ADMIN_KEY, "PATH": os.environ["PATH"]}
    printed = subprocess.check_output(command, shell=True, cwd=tmp_path, env=environment)
    assert json.loads(printed) == answer
