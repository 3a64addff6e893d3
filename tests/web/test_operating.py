import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.api import ADMIN_KEY, bearer


@pytest.mark.parametrize("arriving_prefix", ["", "/archive/pictures"], ids=["stripped", "kept"])
def test_it_works_behind_a_proxy_under_a_sub_path(start_service, folder, arriving_prefix):
    service = start_service(root_path="/archive/pictures")
    service.add_folder(folder)

    def get(path):
        return service.http.get(
            arriving_prefix + path, headers=bearer(ADMIN_KEY)
        ).raise_for_status()

    assert '<base href="/archive/pictures/">' in get("/").text
    assert get("/static/favicon.svg").text.startswith("<svg")
    assert get("/openapi.json").json()["servers"] == [{"url": "/archive/pictures"}]
    url = get("/api/v1/images/1").json()["thumbnail_url"]
    assert url == "/archive/pictures/api/v1/images/1/thumbnail"


def test_prometheus_sees_the_collection_and_the_requests(indexed):
    indexed.search(image_id=1)
    indexed.search(image_id=2)
    text = indexed.http.get("/metrics", headers=bearer(ADMIN_KEY)).text
    samples = [*family.samples for family in text_string_to_metric_families(text)]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["lookalike_images",] == 12
    assert values["lookalike_request_seconds_count", "search", "200"] == 2
