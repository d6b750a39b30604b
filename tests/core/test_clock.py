"""Scene 37, for each kind of board."""

import time

import pytest

from appliance.core import clock

DAY = 86400


@pytest.fixture
def board(tmp_path, monkeypatch):
    def boot(synchronised=False, **files):
        monkeypatch.setattr(clock, "_synchronised", lambda: synchronised)
        for name in ("_SYNCHRONISED_ONCE", "_HARDWARE_CLOCK", "_CLOCK_SOURCES"):
            monkeypatch.setattr(clock, name, tmp_path / name)
        for name, text in files.items():
            (tmp_path / name).write_text(f"{text}\n")

    return boot


def test_a_pi_with_no_network_is_not_trusted(board):
    board(_CLOCK_SOURCES="arch_sys_counter")
    assert "may be days wrong" in clock.trust().why
    assert not clock.trust().trusted


@pytest.mark.parametrize(("battery", "trusted"), [(True, True), (False, False)])
def test_a_hardware_clock_counts_only_if_it_kept_the_time(board, battery, trusted):
    board(_HARDWARE_CLOCK=round(time.time()) if battery else 40)
    assert clock.trust().trusted == trusted


def test_it_stays_trusted_when_the_network_goes(board):
    board(_SYNCHRONISED_ONCE="")
    assert clock.trust().trusted


@pytest.mark.parametrize("synchronised", [False, True])
def test_only_the_network_outranks_what_is_stored(board, synchronised):
    board(synchronised, _HARDWARE_CLOCK=round(time.time()))
    assert clock.trust(time.time() + 3 * DAY).trusted == synchronised
