import os

import pytest
from click.testing import CliRunner

from appliance.cli import main
from appliance.core.errors import ApplianceError
from appliance.core.paths import data_folder
from appliance.service.gpio import mute_file
from appliance.service.gpio.patterns import Look


def test_a_press_mutes_at_once_and_the_next_unmutes_on_its_release(bench, header):
    bench.start(mute_button=5)
    pin, seen = header.pin(5), []
    for move in 2 * (pin.close_contact, pin.open_contact):
        move()
        bench.wait(0.1)
        seen.append(bench.muted)
    assert seen == [True, True, True, False]


def test_a_spark_on_the_wire_does_not_unmute(bench, header):
    bench.start(mute_button=5)
    bench.push(header.pin(5))
    bench.push(header.pin(5), 0.001)
    assert bench.muted


def test_both_states_survive_a_restart(bench, header):
    bench.start(mute_button=5)
    for expected in True, False:
        bench.push(header.pin(5))
        bench.start(mute_button=5)
        assert bench.muted is expected


def test_the_mute_reaches_the_disk_with_no_clean_stop(bench, eventually, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append((data_folder() / "muted").exists()))
    bench.start().set_muted(True)
    eventually(lambda: synced == [True])


def test_a_failed_write_is_reported_and_made_up_for(bench, eventually, monkeypatch, tmp_path):
    monkeypatch.setattr(mute_file, "RETRY_SECONDS", 0.01)
    (obstacle := tmp_path / "disk").touch()
    monkeypatch.setenv("APPLIANCE_DATA", str(obstacle / "data"))
    controls = bench.start()
    controls.set_muted(True)
    eventually(lambda: controls.problems)
    assert controls.muted and "a restart would forget" in controls.problems[0]
    obstacle.unlink()
    eventually(lambda: not controls.problems)
    assert (obstacle / "data/muted").exists()


def test_a_read_only_disk_may_have_lost_a_press_so_it_starts_muted(bench, header, monkeypatch):
    monkeypatch.setattr(mute_file.MuteFile, "is_read_only", True)
    assert not bench.start().muted
    controls = bench.start(mute_button=5)
    assert bench.muted and "read-only" in controls.problems[0]
    bench.push(header.pin(5))
    assert not bench.muted


@pytest.mark.parametrize(("mute_when", "when_open"), [("open", True), ("closed", False)])
def test_a_switch_is_read_at_start_and_followed(bench, header, mute_when, when_open):
    controls = bench.start(mute_switch=6, mute_when=mute_when)
    assert bench.muted is when_open
    header.pin(6).close_contact()
    bench.wait(200)
    assert (bench.muted, controls.problems) == (not when_open, [])
    bench.start(mute_switch=6, mute_when=mute_when)
    assert bench.muted is not when_open


def test_no_command_overrules_the_switch(bench):
    controls = bench.start(mute_switch=6)
    with pytest.raises(ApplianceError, match="move the switch"):
        controls.set_muted(False)
    assert controls.muted


@pytest.mark.parametrize("key", ["mute_switch", "mute_button"])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_control_that_cannot_be_read_mutes_and_says_so(bench, header, key, from_the_start):
    header.pin(6).broken = from_the_start
    controls = bench.start(mute_when="closed", **{key: 6})
    assert bench.muted is from_the_start
    header.pin(6).broken = True
    bench.wait(2)
    assert (bench.muted, controls.look) == (True, Look.FAULT)
    assert "kept muted" in controls.problems[0]
    header.pin(6).broken = False
    bench.wait(2)
    assert (bench.muted, controls.problems) == (False, [])


def test_the_command_sets_it_for_the_next_start(bench):
    for words, expected in (["mute"], True), (["mute", "off"], False):
        assert CliRunner().invoke(main, words).exit_code == 0
        assert bench.start().muted is expected
