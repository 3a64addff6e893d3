"""Reading and working the search page."""

from playwright.sync_api import expect

_MAKE_TRANSFER = """(files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def tile(page, picture_id):
    return page.locator(f'.tile[data-id="{picture_id}"]')


def mark(page, picture_id, kind="relevant", **options):
    tile(page, picture_id).locator(f".{kind}").click(**options)


def expect_title(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)


def expect_grid(page, ids):
    """Exactly these pictures, in this order."""
    selectors = [f'[data-id="{key}"]:nth-child({rank})' for rank, key in enumerate(ids, 1)]
    expect(page.locator(f".tile:is({','.join(selectors)})")).to_have_count(len(selectors))
    expect(page.locator(".tile")).to_have_count(len(selectors))


def expect_tally(page, relevant, irrelevant):
    expect(page.locator("#tray-relevant li")).to_have_count(relevant)
    expect(page.locator("#tray-irrelevant li")).to_have_count(irrelevant)


def saved_marks(page, service):
    """What the server holds for the session in the address, once the page says it is saved."""
    expect(page.locator("#save-state")).to_have_text("Saved")
    session = service.get(f"sessions/{parameter(page, 'session')}")
    return {found["image_id"]: found["relevant"] for found in session["judgements"]}


def parameter(page, name):
    return page.evaluate("(name) => new URLSearchParams(location.search).get(name)", name)


def find(page, words):
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")


def drop(page, zone, files):
    """Drags files, given as bytes by name, into the window and onto a zone."""
    event = {"dataTransfer": _transfer(page, files)}
    page.dispatch_event("body", "dragover", event)
    expect(page.locator(zone)).to_be_visible()
    page.dispatch_event(zone, "drop", event)


def paste(page, files):
    page.evaluate(
        "(clipboardData) => document.dispatchEvent(new ClipboardEvent('paste', { clipboardData }))",
        _transfer(page, files),
    )


def _transfer(page, files):
    return page.evaluate_handle(_MAKE_TRANSFER, [[name, [*files[name]]] for name in files])
