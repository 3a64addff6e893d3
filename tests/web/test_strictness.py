import pytest

from tests.support.pictures import jpeg

SHEET = {"file": ("a.csv", b"path,year\nacross/0.jpg,1931\n")}
PICTURE = {"file": ("a.jpg", jpeg(9))}


@pytest.mark.parametrize(
    ("method", "path", "options", "named"),
    [
        ("POST", "imports/fields?dry_run=true", {"files": SHEET}, "dry_run"),
        ("POST", "imports/fields", {"files": SHEET, "data": {"dryrun": "true"}}, "dryrun"),
        ("PUT", "catalogue/a", {"files": PICTURE, "data": {"colour": "red"}}, "colour"),
        ("POST", "search/upload", {"files": PICTURE, "data": {"limit": "1"}}, "limit"),
        ("POST", "search?limit=1", {"json": {"image_id": 1}}, "limit"),
        ("DELETE", "images/1?hier=2", {}, "hier"),
    ],
)
def test_a_parameter_that_would_be_ignored_is_refused(indexed, method, path, options, named):
    indexed.search(image_id=1)
    answer = indexed.send(method, path, **options)
    assert (answer.status_code, answer.json()["detail"].partition(":")[0]) == (422, named)
    assert (indexed.get("status")["images"], indexed.get("fields")["items"]) == (12, [])
