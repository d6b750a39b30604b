import time
from contextlib import closing

import pytest

from appliance.core.errors import ApplianceError
from appliance.service.links import AudioLink, WorkerLink
from appliance.service.supervisor import Supervisor
from appliance.settings import Settings


@pytest.fixture
def supervise(tmp_path, monkeypatch):
    started = []

    def start(body):
        (tmp_path / "doomed.py").write_text(f"import os\ndef serve(settings, rings):\n    {body}")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setattr(WorkerLink, "module", "doomed")
        deaths = []
        started.append(Supervisor(WorkerLink, None, lambda d: deaths.append((time.monotonic(), d))))
        return started[-1], deaths

    yield start
    for supervisor in started:
        supervisor.close()


@pytest.mark.parametrize(
    ("body", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("os.abort()", "Aborted"), ("pass", "exit status")],
)
def test_a_child_that_never_works_ends_the_appliance(supervise, wait_until, body, cause):
    supervisor, deaths = supervise(body)
    with pytest.raises(ApplianceError, match=f"worker process cannot start.*{cause}"):
        wait_until(supervisor.check)
    assert len(deaths) == 3


def test_a_lost_model_ends_a_first_start_but_only_delays_a_restart(tmp_path, monkeypatch):
    monkeypatch.setenv("APPLIANCE_MODELS", str(tmp_path))
    deaths = []
    with closing(Supervisor(AudioLink, Settings(), deaths.append)) as supervisor:
        with pytest.raises(ApplianceError, match="silero-vad is missing"):
            supervisor.check()
        supervisor.mark_working()
        supervisor.check()
    assert ["silero-vad is missing" in death.cause for death in deaths] == [True]


def test_a_crash_is_named_without_its_text_which_could_quote_a_visitor(supervise, wait_until):
    supervisor, deaths = supervise("{}['my secret']")
    wait_until(lambda: supervisor.check() or deaths)
    (_, death) = deaths[0]
    assert death.cause == "KeyError in doomed.py, line 3"
    assert "my secret" in death.output


def test_one_that_has_worked_is_restarted_ever_more_slowly(supervise, wait_until):
    supervisor, deaths = supervise(
        "from appliance.core.errors import ApplianceError as E; raise E('x')"
    )
    supervisor.mark_working()
    wait_until(lambda: supervisor.check() or len(deaths) == 4)
    assert {death.cause for _, death in deaths} == {"x"}
    assert deaths[3][0] - deaths[2][0] > 0.9


def test_a_child_that_floods_its_output_does_not_hang(supervise, wait_until):
    flood = "import ctypes; [ctypes.CDLL(None).write(2, b'x' * 999, 999) for _ in range(999)]"
    supervisor, _ = supervise(flood)
    supervisor.check()
    time.sleep(0.5)
    assert len(wait_until(supervisor.child.death).output) <= 8192
