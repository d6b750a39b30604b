import contextlib
import select
import threading

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.service.control.server import ControlServer


@pytest.fixture
def appliance():
    def invoke(*arguments, **options):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def serving():
    """Starts the real control socket, with handlers of the test's own."""
    over = threading.Event()
    threads = []

    def loop(control):
        with contextlib.closing(control):
            while not over.is_set():
                select.select([control], (), (), 0.01)
                control.serve()

    def start(**handlers):
        threads.append(threading.Thread(target=loop, args=(ControlServer(handlers),)))
        threads[-1].start()

    yield start
    over.set()
    for thread in threads:
        thread.join()
