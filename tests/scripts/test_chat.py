"""The background job of a first start, with a stand-in for the compiler, and what reads its log."""

import subprocess
from pathlib import Path

import psutil
import pytest

from appliance.core.errors import ApplianceError
from appliance.engines.llm import Message, awaited
from appliance.models import chat_setup
from appliance.models.chat_setup import read_chat_setup
from appliance.service import worker
from appliance.settings import Settings
from appliance.settings.needs import awaited_chat, for_now
from scripts.material.live_appliance import is_alive, wait_until

SETUP = Path(__file__).parents[2] / "scripts/setup"
MODEL = "hf:a/b/c.gguf"
SETTINGS = Settings(llm={"model": MODEL})
# As in scripts/run, another program takes the shell's place. The work waits for its orders.
START = """
set -euo pipefail
source "$1/environment.sh"; source "$1/chat.sh"
venv=$2 chat_retry="Again."
install_system_packages() { :; }
work() {
    echo "Compiling llama.cpp"; echo "[ 50%] Building"
    until [[ -s $venv/order ]]; do sleep 0.05; done
    eval "$(<"$venv/order")"
}
chat_meanwhile "$3" work
echo started
exec cat
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(chat_setup, "LOG", tmp_path / "chat-setup.log")
    monkeypatch.setattr(awaited, "_POLL_SECONDS", 0.02)
    started = []

    def start():
        (tmp_path / "order").write_text("")
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = ["bash", "-c", START, "run", SETUP, tmp_path, MODEL]
        started.append(subprocess.Popen(command, text=True, **pipes))
        assert started[-1].stdout.readline() == "started\n"
        wait_until(lambda: "50%" in chat_setup.LOG.read_text())
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def stop(process):
    """What it printed, once the job has gone too."""
    process.kill()
    process.wait()
    return process.stderr.read()


class Echo:
    def reply(self, messages):
        yield " ".join(content for _, content in messages)


def ask(model, *messages):
    return "".join(model.reply([*messages, Message("user", "Why?")]))


def test_chat_is_put_off_and_then_starts_by_itself(start, tmp_path):
    process, model = start(), awaited.AwaitedModel(Echo, "Not for {duration}.")
    assert not for_now(SETTINGS).chats
    assert for_now(Settings(llm={"model": "hf:other/b/c.gguf"})).chats
    put_off = ask(model)
    assert put_off.startswith("Not for ") and "minute" in put_off

    (tmp_path / "order").write_text("true")
    wait_until(lambda: ask(model) == "Why?")
    assert for_now(SETTINGS).chats
    history = []
    for answer in ("Fine.", put_off, "Not for\u2014"):
        history += [Message("user", "Well?"), Message("assistant", answer)]
    assert ask(model, *history) == "Well? Fine. Why?"
    assert "Chat is set up." in iter(lambda: process.stderr.readline().strip(), "")


def test_a_failure_is_reported_and_tried_again(start, tmp_path):
    def load():
        raise ApplianceError("there is no llama.cpp")

    process = start()
    (tmp_path / "order").write_text("fail the disk is full")
    wait_until(lambda: read_chat_setup().fault)
    printed = stop(process)
    assert "Error: the disk is full\nChat could not be set up" in printed
    assert printed.endswith("Again.\n")
    assert "the disk is full" in awaited_chat(SETTINGS).fault
    model = awaited.AwaitedModel(load, "Not yet.")
    with pytest.raises(ApplianceError, match=r"the disk is full.*to try again"):
        wait_until(lambda: ask(model) != "Not yet.")

    process = start()
    assert not read_chat_setup().fault
    assert "did not finish last time" in stop(process)


def test_the_work_ends_with_the_appliance(start):
    process = start()
    job = psutil.Process(process.pid).children(recursive=True)
    assert "was interrupted. Again." in stop(process)
    wait_until(lambda: not any(map(is_alive, job)))
    assert "it was interrupted" in read_chat_setup().fault


def test_the_worker_opens_all_else_and_says_when(start, monkeypatch):
    opened = []
    monkeypatch.setattr(worker, "open_engines", lambda settings: opened.append(settings) or {})
    start()
    (model,) = worker._engines(SETTINGS).values()
    assert not opened[0].chats
    assert ask(model).startswith("Sorry, I can't chat yet. Please ask me again in about ")


def test_a_second_start_leaves_the_work_to_the_first(start):
    start()
    assert stop(start()) == ""
    assert not read_chat_setup().fault


@pytest.mark.parametrize(("percent", "minutes"), [(25, 26), (50, 10), (100, 1)])
def test_the_time_left_follows_the_progress(start, percent, minutes):
    start()
    began = float(Path("/proc/uptime").read_text().split()[0]) - 600
    chat_setup.LOG.write_text(f"{MODEL}\n{began}\nCompiling llama.cpp\n[{percent:3}%] Building\n")
    assert read_chat_setup().minutes_left == pytest.approx(minutes, rel=0.1)
