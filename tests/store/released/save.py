"""Save a small data folder in today's format, with what it answers, for later releases to open."""

import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from lookalike import store
from lookalike.store.migrate import REVISION
from lookalike.workflows.pool import Pool
from tests.support.pictures import jpeg, picture, write_collection
from tests.support.service import open_service


def use(service, folder):
    picture(0).resize((192, 128)).save(folder / "across/larger.jpg")
    service.add_folder(folder)
    entry = {"files": {"file": ("hat.jpg", jpeg(20))}, "data": {"fields": '{"colour": "red"}'}}
    service.call("PUT", "catalogue/sku-1", **entry)
    service.call("DELETE", "images/3")
    service.simulate_sessions(15, service.new_key())
    query = service.upload(jpeg(21), path="uploads")
    service.post("sessions", query=query, judgements=[{"image_id": 2, "relevant": True}])
    service.train(learner="lrml")
    service.train(learner="auto")
    service.post("clusterings", k=3)
    service.post("duplicates/search")
    service.work()
    service.call("PATCH", "clusters/1", json={"name": "Stripes"})
    service.post("duplicates/dismissals", image_ids=[1])
    with service.installation.database.write() as connection:
        store.folders.set_values(connection, 1, raw_path=b"/photos")

    listings = (
        "images catalogue sessions?everyone=true metrics keys clusterings/1 duplicates/dismissals"
    )
    calls = [("GET", path, None) for path in listings.split()]
    calls += [("POST", "search", {"image_id": 2, "metric": version}) for version in (1, 2, 3)]
    calls.append(("POST", "search", query))
    return [(*call, service.call(*call[:2], json=call[2])) for call in calls]


def main():
    with tempfile.TemporaryDirectory() as scratch, closing(Pool()) as pool:
        data = Path(scratch, "data")
        with open_service(pool, data_dir=data) as service:
            answers = use(service, write_collection(Path(scratch, "photos"), each=5))
        (data / "answers.json").write_text(json.dumps(answers))
        shutil.make_archive(str(Path(__file__).with_name(REVISION)), "zip", data)


if __name__ == "__main__":
    main()
