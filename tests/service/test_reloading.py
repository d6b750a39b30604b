from types import SimpleNamespace

from appliance.service.reloading import Reloader
from appliance.settings.load import load_settings
from appliance.turns.floor import FloorState


def test_the_records_stop_keeping_words_though_a_second_reload_comes_first(tmp_path, wait_until):
    def reload(text):
        config.write_text(f"agent.chat = false\n{text}")
        answer = reloader.request()
        wait_until(lambda: reloader.tick() or answer.done())
        return answer.result()

    (config := tmp_path / "config.toml").write_text("agent.chat = false")
    settings, dialogues = load_settings(config), []
    session = SimpleNamespace(
        floor=SimpleNamespace(state=FloorState.IDLE),
        between_forms=False,
        reconfigure=lambda _, dialogue: dialogues.append(dialogue),
    )
    child = SimpleNamespace(settings=settings, absence="")
    reloader = Reloader(config, settings, (session, child, child), lambda *_, **__: None, id)

    assert reload("journal.transcripts = false")["waiting"] == ["journal.transcripts"]
    assert not reloader.settings.journal.transcripts  # the journal itself does not wait
    reload("journal.transcripts = false\nturns.open_ms = 900")
    assert not any(dialogues)
    session.between_forms = True
    reloader.tick()
    assert dialogues[-1] is not None
