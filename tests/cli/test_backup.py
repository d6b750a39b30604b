"""`backup` and `restore`, between devices that are folders. The service's: test_installed.py."""

import errno
import gzip
import io
import json
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from appliance.cli.backup import writing
from appliance.cli.backup.archive import TAR_NAME
from appliance.cli.restore import replacing
from appliance.service.disk import sole_use
from appliance.settings.load import load_settings

STORED = Path(__file__).parents[1] / "journal/stored"
AGENT = """# The front desk
[agent]
answers_file = "tables/answers.csv"

[voice]
model = "mine.onnx"

[action.till]
url = "http://till.example/orders"
token_file = "till.token"

[action.print]
command = ["./print-ticket", "--copies", "2"]

[action.look]
command = ["/bin/sh", "look.sh", "."]
"""
NAMED = "tables/answers.csv mine.onnx mine.onnx.json till.token print-ticket look.sh".split()  # noqa: SIM905

# Commits as fast as it can, and tells the journal of each afterwards, as the service does.
BUSY = """
import itertools, sqlite3, sys
records, journal = (sqlite3.connect(f"{sys.argv[1]}/{n}.sqlite") for n in ("records", "journal"))
for database in records, journal:
    database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE later (n INTEGER, half TEXT)")
for n in itertools.count():
    for database in records, journal:
        with database:
            database.executemany("INSERT INTO later VALUES (?, ?)", [(n, "a" * 999), (n, "b")])
    if n == 50:
        print(flush=True)
"""


class Board:
    def __init__(self, folder, appliance, monkeypatch):
        self.folder, self._appliance, self._monkeypatch = folder, appliance, monkeypatch
        self.config, self.data = folder / "agent/agent.toml", folder / "data"
        folder.mkdir()

    def write(self, name, text=None, mode=0o644):
        path = self.config.parent / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name if text is None else text)
        path.chmod(mode)
        return path

    def run(self, *words, status=0):
        self._monkeypatch.setenv("APPLIANCE_DATA", str(self.data))
        result = self._appliance(*words, *(["--config", self.config] if self.config else []))
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in words else " ".join(result.output.split())

    def state(self):
        """Databases by their rows, and other files by their bytes."""
        return {
            str(path.relative_to(self.folder)): path.is_file()
            and (rows(path) if path.suffix == ".sqlite" else path.read_bytes())
            for path in self.folder.rglob("*")
            if not path.name.endswith(("-wal", "-shm"))
        }


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), *database.execute("PRAGMA user_version")]


def change(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def repack(file, added=(), **manifest):
    """The same backup with other entries, and with checksums that are right."""
    with tarfile.open(file) as tar:
        entries = [(e, tar.extractfile(e).read() if e.isreg() else b"") for e in tar]
    entries[-1] = entries[-1][0], json.dumps(json.loads(entries[-1][1]) | manifest).encode()
    with (
        file.open("wb") as raw,
        gzip.GzipFile(TAR_NAME, "wb", 3, raw, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        for entry, content in (*entries, *((entry, b"") for entry in added)):
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))


@pytest.fixture
def blank(tmp_path, appliance, monkeypatch):
    return Board(tmp_path / "blank", appliance, monkeypatch)


@pytest.fixture
def kiosk(tmp_path, appliance, monkeypatch):
    kiosk = Board(tmp_path / "kiosk", appliance, monkeypatch)
    kiosk.write("agent.toml", AGENT)
    for name in NAMED:
        kiosk.write(name, mode={"print-ticket": 0o755, "till.token": 0o600}.get(name, 0o644))
    (kiosk.data / "tickets").mkdir(parents=True)
    for dump in STORED.glob("*.sql"):
        change(kiosk.data / f"{dump.stem}.sqlite", dump.read_text("utf-8"))
    return kiosk


@pytest.fixture
def file(kiosk, tmp_path):
    kiosk.run("backup", tmp_path / "kiosk.tar.gz")
    return tmp_path / "kiosk.tar.gz"


def test_a_blank_device_becomes_the_same(kiosk, blank, file):
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert blank.run("restore", file, "--json")["kept"] is None
    assert blank.state() == kiosk.state()
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in blank.folder.rglob("*")}
    wanted = {"print-ticket": 0o755, "till.token": 0o600, "records.sqlite": 0o600, "data": 0o700}
    assert {name: modes[name] for name in wanted} == wanted
    assert blank.run("records", "--json") == kiosk.run("records", "--json") != []


def test_caches_backups_and_what_only_lies_beside_the_settings_are_left_out(kiosk, file):
    kiosk.write("diary.txt")
    kiosk.write("../data/speech/hello.npz")
    kiosk.write("../data/screen/sessions/1")
    shutil.copy(file, kiosk.data / "monday")
    saved = kiosk.run("backup", kiosk.data / "tuesday", "--json")["saved"]
    databases = ["data/journal.sqlite", "data/records.sqlite"]
    assert saved == ["config.toml", *databases, *sorted(f"settings/{name}" for name in NAMED)]


def test_under_load_each_database_is_of_one_instant(kiosk, blank, tmp_path):
    with subprocess.Popen([sys.executable, "-c", BUSY, kiosk.data], stdout=subprocess.PIPE) as busy:
        busy.stdout.readline()
        try:
            for number in range(3):
                kiosk.run("backup", tmp_path / f"{number}.tar.gz")
        finally:
            busy.kill()
    for number in range(3):
        blank.run("restore", tmp_path / f"{number}.tar.gz", "--yes")
        commits = {}
        for name in "journal", "records":
            with closing(sqlite3.connect(blank.data / f"{name}.sqlite")) as database:
                found = [n for (n,) in database.execute("SELECT n FROM later")]
            commits[name] = len(found) // 2
            assert found == sorted([*range(commits[name])] * 2)
        assert commits["records"] >= commits["journal"] > 50


def test_it_says_what_it_would_overwrite_and_can_be_undone(kiosk, file):
    saved = kiosk.state()
    kiosk.write("agent.toml", "not even TOML")
    kiosk.write("till.token", "a newer token")
    (kiosk.data / "muted").touch()
    change(kiosk.data / "records.sqlite", "DELETE FROM records")
    since = kiosk.state()
    listed = kiosk.run("restore", file, "--dry-run", "--json")["overwrite"]
    overwritten = {"agent.toml", "till.token", "journal.sqlite", "records.sqlite"}
    assert {Path(path).name for path in listed} == overwritten
    assert "add --yes" in kiosk.run("restore", file, status=1)
    assert kiosk.state() == since
    kept = kiosk.run("restore", file, "--yes", "--json")["kept"]
    assert kiosk.state().items() >= saved.items() and (kiosk.data / "muted").exists()
    kiosk.run("restore", kept, "--yes")
    assert kiosk.state().items() >= since.items()


def test_the_log_of_the_records_that_are_replaced_goes_with_them(kiosk, file):
    saved = rows(kiosk.data / "records.sqlite")
    with subprocess.Popen([sys.executable, "-c", BUSY, kiosk.data], stdout=subprocess.PIPE) as busy:
        busy.stdout.readline()
        busy.kill()
    kept = kiosk.run("restore", file, "--yes", "--json")["kept"]
    assert rows(kiosk.data / "records.sqlite") == saved
    kiosk.run("restore", kept, "--yes")
    assert len(rows(kiosk.data / "records.sqlite")) > len(saved) + 100


@pytest.mark.parametrize(
    "written",
    ["{kiosk}/shared/a.csv", "../shared/a.csv", "{kiosk}/agent/a.csv", "{kiosk}/data/a.csv"],
)
def test_a_file_that_is_named_from_afar_is_found_again(kiosk, blank, tmp_path, written):
    written = written.format(kiosk=kiosk.folder)
    kiosk.write(written, "ask,say")
    command = f'action.a.command = ["cat", "{written}"]'
    kiosk.write("agent.toml", f'agent.answers_file = "{written}"  # kept\r\n{command}\r\n')
    kiosk.run("backup", file := tmp_path / "kiosk.tar.gz")
    shutil.rmtree(kiosk.folder)
    assert "is used in place of" in blank.run("restore", file)
    settings = load_settings(blank.config)
    for path in settings.agent.answers_file, Path(settings.actions["a"].command[1]):
        assert path.read_text() == "ask,say" and path.is_relative_to(blank.folder)
    assert b"# kept\r\n" in blank.config.read_bytes() and not kiosk.folder.exists()


def test_a_file_elsewhere_that_the_device_has_is_never_written(kiosk, blank, tmp_path):
    menu = kiosk.write("../../menu.csv", "old prices").resolve()
    kiosk.write("agent.toml", f'menu.items_file = "{menu}"')
    kiosk.run("backup", file := tmp_path / "kiosk.tar.gz")
    assert not blank.run("restore", file, "--json")["notes"]
    menu.write_text("new prices")
    assert "differs from the backup's" in blank.run("restore", file, "--yes")
    assert load_settings(blank.config).menu.items_file.read_text() == "new prices"
    assert [path.read_text() for path in blank.folder.rglob("menu.csv")] == ["old prices"]


def test_with_no_settings_file_named_they_go_to_the_data_folder(kiosk, blank, file):
    blank.config = None
    kiosk.write("agent.toml", "")
    config = Path(blank.run("restore", file, "--json")["config"])
    assert (config, config.read_text()) == (blank.data / "config/agent.toml", AGENT)
    assert kiosk.config.read_text() == ""


def test_what_is_faulty_is_saved_as_it_is_with_a_warning(kiosk, blank, file):
    (kiosk.config.parent / "till.token").unlink()
    assert "action.till.token_file names" in kiosk.run("backup", file)
    kiosk.write("agent.toml", "[agnet]")
    (kiosk.data / "journal.sqlite").write_text("garbled")
    assert len(kiosk.run("backup", file, "--json")["warnings"]) == 2
    assert "cannot start yet" in blank.run("restore", file)
    assert (blank.data / "journal.sqlite").read_text() == "garbled"
    assert rows(blank.data / "records.sqlite") == rows(kiosk.data / "records.sqlite")


@pytest.mark.parametrize("mistake", ["[turns]\nfinished_ms = -1", "[turns"])
def test_a_mistake_in_the_settings_loses_no_file_that_they_name(kiosk, file, mistake):
    kiosk.write("agent.toml", f"{AGENT}\n{mistake}")
    saved = kiosk.run("backup", file, "--json")["saved"]
    assert [name for name in NAMED if not any(str(s).endswith(name) for s in saved)] == []


def test_a_model_that_is_yet_to_be_fetched_is_named(blank, file, monkeypatch):
    monkeypatch.setenv("APPLIANCE_MODELS", str(blank.folder / "models"))
    assert "appliance models fetch minilm" in blank.run("restore", file)


def test_only_a_backup_is_overwritten_by_one(kiosk):
    assert "is not a backup" in kiosk.run("backup", kiosk.config, status=1)
    assert kiosk.config.read_text() == AGENT


def refused(board, file, message):
    before = board.state()
    output = board.run("restore", file, "--yes", status=1)
    assert message in output and "nothing was changed" in output
    assert board.state() == before


def test_a_damaged_or_short_backup_changes_nothing(blank, file):
    whole = file.read_bytes()
    for at in (*range(0, len(whole), len(whole) // 40), len(whole) - 5, len(whole) - 1):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]:
            file.write_bytes(damaged)
            refused(blank, file, "is not a backup" if at < 37 else "is damaged")


def test_another_archive_changes_nothing(kiosk, blank, tmp_path):
    refused(blank, shutil.make_archive(tmp_path / "other", "gztar", kiosk.data), "is not a backup")


@pytest.mark.parametrize(
    "manifest", [{"format": 2, "references": None}, {"release": "99.0"}, {"is_valid": True}]
)
def test_a_later_releases_backup_changes_nothing(kiosk, blank, file, manifest):
    kiosk.write("agent.toml", "[yet_to_be_invented]")
    kiosk.run("backup", file)
    repack(file, **manifest)
    refused(blank, file, "later release")


@pytest.mark.parametrize("name", ["records", "journal"])
def test_a_later_releases_data_changes_nothing(kiosk, blank, file, name):
    change(kiosk.data / f"{name}.sqlite", "PRAGMA user_version = 99")
    kiosk.run("backup", file)
    refused(blank, file, "later release")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((n, tarfile.REGTYPE) for n in ("../x", "data/../x", "{tmp}/x", "data/{tmp}/x", "x")),
        *(("data/x", kind) for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE)),
    ],
)
def test_an_entry_that_leads_elsewhere_changes_nothing(blank, file, tmp_path, name, kind):
    entry = tarfile.TarInfo(name.format(tmp=tmp_path))
    entry.type, entry.linkname = kind, "config.toml"
    repack(file, [entry])
    refused(blank, file, "is damaged")
    assert not list(tmp_path.rglob("x"))


def test_a_link_on_the_device_is_not_written_through(blank, file):
    blank.write("../elsewhere/token", "another's")
    (blank.config.parent / "till.token").symlink_to("../elsewhere/token")
    (link := blank.config.parent / "tables").symlink_to("../elsewhere")
    refused(blank, file, "move that link away")
    link.unlink()
    blank.run("restore", file, "--yes")
    assert [p.read_text() for p in (blank.folder / "elsewhere").iterdir()] == ["another's"]


def test_an_appliance_that_was_started_by_hand_must_be_stopped(kiosk, file):
    with sole_use(kiosk.data):
        refused(kiosk, file, "stop it")


def test_a_full_disk_changes_nothing(kiosk, blank, file, monkeypatch):
    earlier = file.read_bytes()
    monkeypatch.setattr(writing, "free_bytes", lambda _: 1_000_000)
    refused(blank, file, "1 MB free")
    assert "1 MB free" in kiosk.run("backup", file, status=1)
    assert file.read_bytes() == earlier


@pytest.mark.parametrize(
    ("owner", "call"), [(os, "fsync"), (Path, "rename"), (replacing, "sync_folder")]
)
def test_a_disk_that_fails_at_any_step_changes_nothing(kiosk, file, monkeypatch, owner, call):
    kiosk.write("agent.toml", "")
    shutil.rmtree(kiosk.config.parent / "tables")
    before, real, left = kiosk.state(), getattr(owner, call), 0

    def failing(*arguments):
        nonlocal left
        if (left := left - 1) == 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, call, failing)
    for step in range(1, 4 if call == "sync_folder" else 8):
        left = step
        refused(kiosk, file, "No space left")
        assert kiosk.state() == before


def test_a_disk_that_fails_for_good_is_not_said_to_be_unchanged(kiosk, file, monkeypatch):
    kiosk.write("agent.toml", "")
    before, real, done = kiosk.state(), Path.rename, []

    def twice(path, to):
        if len(done) == 2:
            raise OSError(errno.EIO, "Input/output error")
        done.append(real(path, to))

    with monkeypatch.context() as failing:
        failing.setattr(Path, "rename", twice)
        output = kiosk.run("restore", file, "--yes", status=1)
    assert "halfway" in output and "nothing was changed" not in output
    kiosk.run("restore", output.split()[-1], "--yes")
    assert kiosk.state().items() >= before.items()
