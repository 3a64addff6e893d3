import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lookalike.errors import ConflictError, InvalidInputError, UnavailableError
from lookalike.workflows.backup import back_up, move_database, restore
from tests.support.pictures import jpeg


@pytest.fixture
def used(indexed):
    indexed.upload(jpeg(9))
    indexed.simulate_sessions(13)
    assert indexed.train(learner="lrml")["status"] == "active"
    return indexed


def all_that_shows(service):
    return [
        service.post("search", image_id=1),
        *(service.get(path) for path in ("status", "sessions", "metrics", "keys", "folders")),
        service.send("GET", "images/13/original").content,
        service.send("GET", "images/13/thumbnail").content,
    ]


@pytest.mark.both_databases
def test_a_restored_backup_answers_alike_and_takes_new_work(used, start_service, tmp_path, request):
    back_up(used.installation, tmp_path / "backup")
    is_sqlite = used.installation.database.is_sqlite
    url = None if is_sqlite else request.getfixturevalue("postgres").new_database()
    place = {"data_dir": tmp_path / "restored", "database_url": url}
    restore(start_service(**place).installation, tmp_path / "backup")
    restored = start_service(**place)
    assert all_that_shows(restored) == all_that_shows(used)
    assert restored.upload(jpeg(10))["id"] == 14
    restored.log_session(14, {1: True}, restored.new_key())


@pytest.mark.both_databases
def test_a_backup_is_consistent_while_people_mark(indexed, start_service, tmp_path):
    stop = threading.Event()

    def keep_marking():
        while not stop.is_set():
            indexed.log_session(1, {2: True, 3: False})

    indexed.log_session(1, {2: True, 3: False})
    with ThreadPoolExecutor() as threads:
        marking = threads.submit(keep_marking)
        try:
            back_up(indexed.installation, tmp_path / "backup")
        finally:
            stop.set()
        marking.result()
    copy = start_service(data_dir=tmp_path / "backup", database_url=None)
    assert {len(session["judgements"]) for session in copy.get("sessions")["items"]} == {2}


def test_nothing_is_ever_overwritten(indexed, folder, tmp_path):
    with pytest.raises(ConflictError, match="not empty"):
        back_up(indexed.installation, folder)
    with pytest.raises(InvalidInputError, match="not a backup"):
        restore(indexed.installation, folder)
    back_up(indexed.installation, tmp_path / "backup")
    with pytest.raises(ConflictError, match="in use already"):
        restore(indexed.installation, tmp_path / "backup")


def test_a_stopped_installation_moves_to_postgresql(used, start_service, postgres):
    before, url = all_that_shows(used), postgres.new_database()
    mover = start_service().installation
    with pytest.raises(ConflictError, match="Stop the service"):
        move_database(mover, url)
    used.installation.database.close()
    move_database(mover, url)
    assert all_that_shows(start_service(database_url=url)) == before


def test_a_damaged_backup_is_refused_with_the_cause(service, tmp_path):
    (tmp_path / "lookalike.db").write_text("What a failed download left behind. " * 9)
    with pytest.raises(UnavailableError, match="not a database"):
        restore(service.installation, tmp_path)


def test_an_empty_folder_that_cannot_be_replaced_takes_a_private_backup(
    indexed, tmp_path, monkeypatch
):
    (drive := tmp_path / "drive").mkdir(mode=0o755)
    monkeypatch.chdir(drive)
    back_up(indexed.installation, Path())
    assert (drive / "lookalike.db").is_file()
    assert not [entry for entry in drive.iterdir() if entry.stat().st_mode & 0o077]
