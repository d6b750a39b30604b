"""How commands find an installed service, and share its files with it."""

import contextlib
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from appliance.cli.config.check import _hidden_from_service
from appliance.core import paths
from appliance.core.errors import ApplianceError
from appliance.core.permissions import require_writable, share_with_service
from appliance.settings import Settings

SERVICE, OTHER = 54321, 54322
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user's files")


@pytest.fixture
def system(monkeypatch):
    """The folders that scripts/install makes, where any user can reach them."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        monkeypatch.setenv("APPLIANCE_ROOT", folder)
        for name in "APPLIANCE_DATA", "APPLIANCE_MODELS":
            monkeypatch.delenv(name, raising=False)
        for place in paths.SERVICE_CONFIG, paths.SERVICE_DATA, paths.SERVICE_MODELS, "proc":
            (root / place).mkdir(parents=True)
        (root / "proc/mounts").write_text("/dev/mmcblk0p2 / ext4 rw 0 0\n")
        if os.geteuid() == 0:
            os.chown(root / paths.SERVICE_DATA, SERVICE, SERVICE)
            os.chown(root / paths.SERVICE_CONFIG, 0, SERVICE)
        (root / paths.SERVICE_DATA).chmod(0o700)
        (root / paths.SERVICE_CONFIG).chmod(0o750)
        yield root


@contextlib.contextmanager
def being(user):
    os.setresgid(user, user, 0)
    os.setresuid(user, user, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)


def test_with_no_service_everything_is_the_users_own(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.delenv("APPLIANCE_DATA")
    monkeypatch.delenv("APPLIANCE_MODELS", raising=False)
    assert paths.default_config() is None
    assert paths.data_folder() == paths.cache_folder() == tmp_path / "voice-appliance"
    assert paths.models_folder() == tmp_path / "voice-appliance/models"


def test_the_service_is_found(system):
    assert paths.default_config() == system / "etc/voice-appliance/config.toml"
    assert paths.data_folder() == system / "var/lib/voice-appliance"
    assert paths.models_folder() == system / "opt/voice-appliance/current/models"
    assert not paths.cache_folder().is_relative_to(system)


def test_what_an_uninstall_keeps_is_no_service(system):
    (system / paths.SERVICE_MODELS).rmdir()
    assert paths.default_config() is None
    assert not paths.data_folder().is_relative_to(system)


def test_variables_win(system, monkeypatch):
    for name in "CONFIG", "DATA", "MODELS":
        monkeypatch.setenv(f"APPLIANCE_{name}", name)
    found = paths.default_config(), paths.data_folder(), paths.cache_folder(), paths.models_folder()
    assert list(map(str, found)) == ["CONFIG", "DATA", "DATA", "MODELS"]


@as_root
def test_another_user_is_told_to_use_sudo(system):
    with being(OTHER):
        for closed in paths.default_config, paths.data_folder:
            with pytest.raises(ApplianceError, match="with sudo"):
                closed()
        with pytest.raises(ApplianceError, match="with sudo"):
            require_writable(paths.models_folder())


@as_root
def test_what_root_makes_does_not_lock_the_service_out(system):
    data, config, models = paths.data_folder(), paths.default_config(), paths.models_folder()
    made = [data / "state", data / "new/state", config, models / "voice/voice.onnx"]
    for file in made:
        file.parent.mkdir(mode=0o700, exist_ok=True)
        file.touch(0o600)
    share_with_service()
    with being(SERVICE):
        assert [os.access(file, os.R_OK) for file in made] == [True] * 4
        assert [os.access(file, os.W_OK) for file in made] == [True, True, False, False]
    with being(OTHER):
        assert [os.access(file, os.R_OK) for file in made] == [False, False, False, True]


@as_root
def test_a_link_shares_nothing_beyond_it(system):
    private = system / "private"
    private.touch(0o600)
    for folder in paths.data_folder(), paths.default_config().parent, paths.models_folder():
        (folder / "link").symlink_to(private)
    share_with_service()
    status = private.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (0, 0, 0o600)


def test_a_change_that_a_reboot_would_discard_is_refused(system):
    folder = paths.default_config().parent
    require_writable(folder)
    (system / "proc/mounts").write_text("overlayroot / overlay rw,lowerdir=/media/root-ro 0 0\n")
    with pytest.raises(ApplianceError, match="next boot discards"):
        require_writable(folder)
    require_writable(system)  # not the service's


def test_files_that_the_sandbox_hides_are_named():
    actions = {"a": {"command": ["/home/pi/print"]}, "b": {"command": ["/usr/bin/lp"]}}
    settings = Settings.model_validate({"action": actions})
    (warning,) = _hidden_from_service(settings.model_dump())
    assert "/home/pi/print" in warning


def test_the_config_option_loads_no_settings():
    code = "import sys, appliance.cli.options; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
