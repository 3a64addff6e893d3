import threading

import pytest

from lookalike.errors import UnavailableError
from lookalike.jobs import worker
from lookalike.jobs.lanes import Lane
from lookalike.jobs.worker import working
from tests.support.api import wait_for


def test_a_step_that_ctrl_c_cuts_short_prints_no_traceback(service, caplog):
    interrupted, inside = threading.Event(), threading.Barrier(2)
    threads = []

    def step(_):
        threads.append(threading.current_thread())
        inside.wait()
        interrupted.wait()
        raise RuntimeError("cannot schedule new futures after interpreter shutdown")

    def press_ctrl_c():
        inside.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), working(service.installation, [Lane("any", [step])]):
        press_ctrl_c()
    interrupted.set()
    threads[0].join()
    assert not caplog.records


def failing(times):
    """A lane whose step fails so often, and the list of its tries."""
    tries = []

    def step(_):
        tries.append(len(tries))
        if len(tries) <= times:
            raise OSError("No space left on device")

    return Lane("any", [step]), tries


def test_a_command_outlasts_a_brief_fault_but_gives_up_on_a_lasting_one(service, monkeypatch):
    monkeypatch.setattr(worker, "_AFTER_ERROR_SECONDS", 0.01)
    lane, tries = failing(3)
    with working(service.installation, [lane]) as work:
        wait_for(lambda: work.wait(0.01) or len(tries) > 5)
    lane, _ = failing(10**9)
    gives_up = pytest.raises(UnavailableError, match="keeps failing")
    with working(service.installation, [lane]) as work, gives_up:
        wait_for(lambda: work.wait(0.01), seconds=10)
