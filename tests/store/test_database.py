import sqlite3
import threading
from contextlib import closing

from lookalike.store.database import Database, sqlite_url


def test_a_new_database_waits_for_another_process_that_is_creating_it(tmp_path):
    path = tmp_path / "new.db"
    with (
        closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as other,
        closing(Database(sqlite_url(path))) as database,
    ):
        other.execute("BEGIN IMMEDIATE")
        threading.Timer(0.2, other.rollback).start()
        with database.read() as connection:
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
