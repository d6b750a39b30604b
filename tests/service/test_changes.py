import pytest

from appliance.service import changes
from appliance.settings import Settings


@pytest.mark.parametrize("name", [*changes.DIALOGUE, *changes.AUDIO, *changes.WORKER])
def test_each_name_is_a_setting(name):
    table, _, key = name.partition(".")
    tables = Settings().model_dump(by_alias=True)
    assert key in tables[table] if key else table in tables


@pytest.mark.parametrize(
    ("table", "audio", "worker"),
    [
        ({"turns": {"open_ms": 1}, "interruption": {"duck_db": 1}}, False, False),
        ({"voice": {"volume_db": -1}, "agent": {"prompt": "Be brief."}}, False, False),
        ({"interruption": {"vad_threshold": 0.4}}, True, False),
        ({"interruption": {"stop_words": ["halt"]}}, False, True),
        ({"answer": [{"ask": "Why?", "say": "Because."}]}, False, True),  # it no longer chats
    ],
)
def test_only_the_child_that_reads_a_key_is_restarted(table, audio, worker):
    old, new = Settings(), Settings.model_validate(table)
    assert changes.differ(old, new, changes.AUDIO) == audio
    assert changes.needs_new_worker(old, new) == worker


@pytest.mark.parametrize(
    "table",
    [
        {"emergency": {"say": "Call 112."}},
        {"llm": {"guard": False}},
        {"llm": {"url": "http://127.0.0.1:8080/v1"}},
        {"journal": {"audio": True}},
        {"journal": {"keep_days": 3}},
    ],
)
def test_what_it_says_of_emergencies_and_of_recording_follows_the_settings(table):
    assert changes.differ(Settings(), Settings.model_validate(table), changes.DIALOGUE)
