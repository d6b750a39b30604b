"""What scripts/run decides to install. Above all: no compiler unless something chats."""

import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/setup/prepare.py"
STEP = "[[step]]\nsay = 'Hello.'\n"
FILES = {
    "quiet.toml": "agent.chat = false\naudio.driver = 'pyaudio'",
    "scripted.toml": f"settings.agent.chat = false\n{STEP}",
    "open.toml": STEP,
    "invalid.toml": "agent.chat = ",
}


@pytest.mark.parametrize(
    ("arguments", "extras"),
    [
        ("run", "chat"),
        ("run --config quiet.toml", "pyaudio"),
        ("run --config=quiet.toml -v", "pyaudio"),
        ("run --config absent.toml", ""),
        ("run --help", ""),
        ("--version", ""),
        ("demo", ""),
        ("init desk", ""),
        ("models verify", ""),
        ("config check", "chat"),
        ("config edit --config invalid.toml", ""),
        ("status", ""),
        ("doctor --config quiet.toml", "pyaudio"),
        ("devices", ""),
        ("chat --json", "chat"),
        ("chat --config quiet.toml", ""),
        ("simulate --slowdown 4 scripted.toml", ""),
        ("simulate scripted.toml open.toml", "chat"),
    ],
)
def test_extras(arguments, extras, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    runpy.run_path(str(SCRIPT))["prepare"](arguments.split())
    assert capsys.readouterr().out.strip() == extras
