import csv
import io
import os
from zipfile import ZipFile

import numpy as np
import pytest

from lookalike.learning.metric import Metric
from lookalike.workflows.transfer import arrays
from tests.support.pictures import jpeg


def zip_of(service, ids):
    answer = service.send("POST", "exports/zip", json={"image_ids": ids}, key=service.new_key())
    with ZipFile(io.BytesIO(answer.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_zip_holds_the_originals_and_says_what_it_could_not_reach(indexed, folder):
    ids = indexed.ids()
    (folder / "rising/0.jpg").unlink()
    os.utime(folder / "across/0.jpg", (0, 0))
    indexed.call("DELETE", f"images/{ids['falling/0.jpg']}")
    wanted = ["across/0.jpg", "rising/0.jpg", "falling/0.jpg", "upright/1.jpg", "across/0.jpg"]
    members = zip_of(indexed, [ids[path] for path in wanted])

    missed = list(csv.reader(members.pop("not-included.csv").decode().splitlines()))[1:]
    assert [int(row[0]) for row in missed] == [ids["rising/0.jpg"], ids["falling/0.jpg"]]
    assert "out of reach" in missed[0][2]
    assert members == {path: (folder / path).read_bytes() for path in (wanted[0], wanted[3])}


def test_names_in_a_zip_are_safe_and_unique_on_any_system(indexed):
    names = ["a.jpg", "A.JPG", "a.jpg", "..", "con.jpg", "c:d?.jpg", "across", "not-included.csv"]
    ids = [indexed.upload(jpeg(50 + seed), name)["id"] for seed, name in enumerate(names)]
    assert list(zip_of(indexed, [*ids, 1, 2])) == [
        *("a.jpg", "A (2).JPG", "a (3).jpg", "._", "_con.jpg", "c_d_.jpg", "across"),
        *("not-included (2).csv", "across (2)/0.jpg", "across (2)/1.jpg"),
    ]


@pytest.mark.both_databases
def test_exported_arrays_reproduce_the_ranking(indexed, monkeypatch):
    monkeypatch.setattr(arrays, "_BATCH", 5)
    indexed.simulate_sessions(12)
    trained = indexed.train(learner="lrml")["version"]
    for version, asked in ((trained, {}), (1, {"metric": 1})):
        data = np.load(io.BytesIO(indexed.send("GET", "exports/vectors", params=asked).content))
        assert dict(zip(data["path"], data["id"], strict=True)) == indexed.ids()
        order = np.linalg.norm(data["points"] - data["points"][0], axis=1).argsort()
        assert list(data["id"][order]) == [1, *indexed.search(image_id=1, metric=version)]

        metric = Metric.from_bytes(indexed.send("GET", "exports/metric", params=asked).content)
        np.testing.assert_allclose(metric.transform(data), data["points"], atol=1e-5)


def test_what_cannot_be_exported_is_refused_before_the_stream_starts(service):
    rejected = service.train()["version"]
    assert service.send("GET", "exports/vectors").status_code == 409
    assert service.send("GET", f"exports/metric?metric={rejected}").status_code == 409
    described = service.http.get("/openapi.json").json()["paths"]["/api/v1/exports/metric"]
    assert "application/problem+json" in described["get"]["responses"]["409"]["content"]
    assert service.send("GET", "exports/metric?metric=99").status_code == 404
    assert service.send("POST", "exports/zip", json={"image_ids": [1] * 10_001}).status_code == 422
