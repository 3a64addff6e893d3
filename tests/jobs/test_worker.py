import threading

import pytest

from lookalike.jobs.lanes import Lane
from lookalike.jobs.worker import working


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
