"""The life cycle of features."""

import shutil
from dataclasses import replace

import pytest

from lookalike import store
from lookalike.features import FEATURES
from lookalike.workflows import filling, ingest, rescanning
from lookalike.workflows.features import take_out_of_service
from lookalike.workflows.status import backlog
from tests.support.pictures import jpeg, write_collection


def switch(service, name, enabled):
    service.call("PATCH", f"features/{name}", json={"enabled": enabled})


def test_a_first_ingest_is_searchable_early_and_moves_to_the_model(start_service, folder):
    service = start_service(features="classic,dinov2")
    service.post("folders", path=str(folder))
    rescanning.scan_due(service.installation)
    ingest.read_pending(service.installation)
    early = service.post("search", image_id=1)["results"]
    assert len(early) == 11
    assert service.get("status")["pending"] == 12

    service.work()
    assert (
        service.get("status").items() >= {"pending": 0, "features": ["classic", "dinov2"]}.items()
    )
    assert service.post("search", image_id=1)["results"] != early
    assert service.upload(jpeg(9))["id"] in service.search(image_id=1)


def test_without_the_model_search_works_and_says_why(start_service, folder, tmp_path):
    (tmp_path / "models/dinov2-small").mkdir(parents=True)
    service = start_service(features="classic,dinov2", model_dir=tmp_path / "models")
    service.add_folder(folder)
    status = service.get("status")
    assert (status["pending"], status["features"]) == (0, ["classic"])
    assert "dinov2-small" in status["notices"][0]
    assert len(service.search(image_id=1)) == 11


@pytest.mark.both_databases
def test_turning_a_feature_on_reads_no_original_keeps_marks_and_retrains(service, tmp_path):
    folder = write_collection(tmp_path / "many", each=8)
    service.add_folder(folder)
    service.simulate_sessions(20)
    service.train(learner="lrml")
    shutil.rmtree(folder)
    switch(service, "glcm", True)
    assert service.post("search", image_id=1)["metric"] == 2
    service.work()
    expected = {"status": "active", "sessions": 20, "features": ["classic", "glcm"]}
    assert service.get("metrics/3").items() >= expected.items()

    switch(service, "glcm", False)
    assert len(service.search(image_id=1)) == 20
    service.work()
    assert service.get("metrics/4").items() >= {"status": "active", "features": ["classic"]}.items()


def test_a_new_version_of_a_feature_is_recomputed_while_the_old_serves(
    indexed, start_service, monkeypatch
):
    before = indexed.search(image_id=1)
    old = FEATURES["classic"]

    def colour_only(source):
        return lambda pictures: old.load(source)(pictures) * ([1] * 9 + [0] * 27)

    monkeypatch.setitem(
        FEATURES, "classic", replace(old, version=old.version + 1, load=colour_only)
    )
    upgraded = start_service()
    assert upgraded.get("status")["pending"] == 12
    assert upgraded.search(image_id=1) == before
    upgraded.work()
    assert upgraded.get("status")["pending"] == 0
    assert upgraded.search(image_id=1) != before


def test_an_admins_choice_lasts_until_the_setting_changes(start_service):
    def enabled(**settings):
        items = start_service(**settings).get("features")["items"]
        return {item["name"] for item in items if item["enabled"]}

    switch(start_service(), "lbp", True)
    assert enabled() == {"classic", "lbp"}
    assert enabled(features="glcm") == {"classic", "glcm"}


def test_a_model_that_is_off_is_neither_mentioned_nor_fetched(start_service, monkeypatch):
    service = start_service(features="dinov2,siglip2")
    with service.installation.database.write() as connection:
        store.features.set_values(connection, "dinov2", download=0.4)
    switch(service, "dinov2", False)
    switch(service, "siglip2", False)
    # A download that was under way fails later.
    take_out_of_service(service.installation, "siglip2", "There is no network.")
    assert service.get("status")["notices"] == []
    monkeypatch.setattr(service.installation.extractors, "load", pytest.fail)
    filling.retry_unavailable(service.installation)


def test_an_upload_enters_with_all_its_vectors(start_service, folder, monkeypatch):
    """Or the worker, woken by the commit, would compute them a second time."""
    service = start_service(features="lbp")
    service.add_folder(folder)
    extractors, pending = service.installation.extractors, []
    describe = extractors.describe

    def watched(*arguments):
        pending.append(backlog(service.installation).total)
        return describe(*arguments)

    monkeypatch.setattr(extractors, "describe", watched)
    [key] = {service.upload(jpeg(9))["id"] for _ in range(2)}
    assert (pending, service.get("status")["pending"]) == ([0], 0)
    assert key in service.search(image_id=1)
