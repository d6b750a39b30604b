"""Against a real web server on this machine, with a catalogue entry of the test's own."""

import functools
import hashlib
import os
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from appliance.core.errors import ApplianceError
from appliance.models import ensure, integrity, locate
from appliance.models.catalogue import File, Model, catalogue

WEIGHTS = bytes(range(256)) * 100


def describe(path, name=None):
    content = path.read_bytes()
    return File(name or path.name, len(content), hashlib.sha256(content).hexdigest())


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serves the model "toy" from the folder that it returns."""
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "toy.bin").write_bytes(WEIGHTS)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        toy = Model(
            "toy", "test", "MIT", "web", url, "1", (describe(folder / "toy.bin"),), "toy.bin"
        )
        monkeypatch.setitem(catalogue(), "toy", toy)
        monkeypatch.setenv("APPLIANCE_MODELS", str(tmp_path / "models"))
        yield folder
        server.shutdown()


def change_toy(**fields):
    catalogue()["toy"] = replace(catalogue()["toy"], **fields)


def test_a_model_is_fetched_once_and_only_when_asked(site, capfd):
    with pytest.raises(ApplianceError, match="toy is missing: run `appliance models fetch toy`"):
        locate("toy")
    ensure(["toy"])
    (site / "toy.bin").unlink()
    ensure(["toy"])
    assert locate("toy").read_bytes() == WEIGHTS
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("served", [WEIGHTS[:1000], b"<html>Log in</html>", WEIGHTS[::-1], None])
def test_a_broken_download_is_never_used_and_the_next_attempt_works(site, served):
    if served:
        (site / "toy.bin").write_bytes(served)
    else:
        (site / "toy.bin").unlink()
    with pytest.raises(ApplianceError, match="SHA-256" if served else "could not download"):
        ensure(["toy"])
    with pytest.raises(ApplianceError, match="missing"):
        locate("toy")
    (site / "toy.bin").write_bytes(WEIGHTS)
    ensure(["toy"])
    assert locate("toy").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    "damage",
    [lambda f: f.unlink(), lambda f: os.truncate(f, 10), lambda f: f.write_bytes(WEIGHTS[::-1])],
)
def test_damage_is_found_and_fetching_mends_it(site, damage):
    ensure(["toy"])
    damage(locate("toy"))
    with pytest.raises(ApplianceError, match="damaged"):
        locate("toy")
    ensure(["toy"])
    assert locate("toy").read_bytes() == WEIGHTS


def test_later_starts_do_not_read_the_model(site, monkeypatch):
    ensure(["toy"])
    monkeypatch.setattr(integrity, "sha256", lambda path: pytest.fail(f"read {path}"))
    assert locate("toy").name == "toy.bin"


def test_a_thorough_check_finds_rot_that_changed_no_time_and_it_is_remembered(site, monkeypatch):
    monkeypatch.setattr(integrity, "_stamp", lambda _: (1, 2, 3))
    ensure(["toy"])
    locate("toy").write_bytes(WEIGHTS[::-1])
    for thorough in True, False:
        with pytest.raises(ApplianceError, match="damaged"):
            locate("toy", thorough)


def test_a_copied_models_folder_works_offline(site, tmp_path, monkeypatch):
    ensure(["toy"])
    monkeypatch.setenv("APPLIANCE_MODELS", str(shutil.copytree(tmp_path / "models", site / "copy")))
    assert locate("toy") == site / "copy/toy/toy.bin"


def test_two_fetches_at_once_download_once(site, capfd):
    with ThreadPoolExecutor() as pool:
        list(pool.map(ensure, [["toy"]] * 3))
    assert capfd.readouterr().err.count("Fetching toy") == 1


def test_an_archive_is_unpacked_and_its_files_are_watched(site):
    with zipfile.ZipFile(site / "toy.zip", "w") as archive:
        archive.writestr("toy-1/am/final.mdl", WEIGHTS)
    change_toy(files=(describe(site / "toy.zip"),), main="toy-1", prepare="unzip")
    ensure(["toy"])
    inner = locate("toy") / "am/final.mdl"
    assert inner.read_bytes() == WEIGHTS
    os.truncate(inner, 10)
    with pytest.raises(ApplianceError, match="damaged"):
        locate("toy")


def test_a_file_is_taken_out_of_a_wheel(site, monkeypatch):
    with zipfile.ZipFile(site / "toy-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("toy/data/toy.bin", WEIGHTS)
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(site))
    change_toy(
        origin="wheel", source="toy", files=(describe(site / "toy.bin", "toy/data/toy.bin"),)
    )
    ensure(["toy"])
    assert locate("toy").read_bytes() == WEIGHTS


def test_a_model_too_large_for_the_disk_is_refused_before_the_download(site):
    change_toy(files=(File("toy.bin", 10**18, ""),))
    with pytest.raises(ApplianceError, match="no room for toy"):
        ensure(["toy"])


def test_an_unusable_models_folder_is_named(site, monkeypatch):
    monkeypatch.setenv("APPLIANCE_MODELS", str(site / "toy.bin/models"))
    with pytest.raises(ApplianceError, match=r"cannot write to .*APPLIANCE_MODELS"):
        ensure(["toy"])
