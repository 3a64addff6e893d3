import signal
from contextlib import closing

from lookalike.workflows.pool import Crash, Pool


def test_a_task_that_kills_its_process_fails_alone():
    harmless, fatal = signal.SIGCHLD, signal.SIGKILL
    with closing(Pool()) as pool:
        results = pool.map(signal.raise_signal, [harmless, fatal, harmless])
        assert list(results) == [None, Crash(), None]
        assert pool.run(abs, -2) == 2
