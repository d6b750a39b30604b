"""Checks what the service is allowed to do. Under sudo that is not what this command may do."""

import grp
import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from appliance.cli.doctor.finding import Finding, ok
from appliance.cli.doctor.isolated import apart
from appliance.cli.doctor.software import reinstall
from appliance.cli.doctor.target import Target, troubles
from appliance.core import paths
from appliance.core.errors import ApplianceError
from appliance.service.gpio import pins

_LEAST_PRIORITY = 2  # one for the callback, and one above it for the thread that can end it
_RESTART = "`sudo systemctl restart voice-appliance`"
_UNIT_CURE = (
    "the unit needs LimitRTPRIO=50 and no RestrictRealtime: look for an override in "
    "`systemctl cat voice-appliance`"
)
_SHELL_CURE = (
    "put `@audio - rtprio 50` and `@audio - memlock unlimited` in "
    "/etc/security/limits.d/audio.conf, join the group audio and log in again; "
    "or use scripts/install"
)


class User(NamedTuple):
    uid: int
    gid: int
    groups: list[int]

    @property
    def name(self) -> str:
        return next((u.pw_name for u in pwd.getpwall() if u.pw_uid == self.uid), str(self.uid))

    def may(self, how: str, path: Path) -> bool:
        """`how` is some of "rwx". The kernel is asked, since it knows of ACLs and parents."""
        if os.geteuid() != 0:  # then the service, if it answers at all, is this user's own
            modes = {"r": os.R_OK, "w": os.W_OK, "x": os.X_OK}
            return all(os.access(path, modes[right]) for right in how)
        commands = (["test", f"-{right}", str(path.absolute())] for right in how)
        return not any(
            subprocess.call(command, user=self.uid, group=self.gid, extra_groups=self.groups)
            for command in commands
        )


def service_user(subject: Target) -> User:
    """A running process keeps the groups that it started with."""
    if subject.status:
        text = Path(f"/proc/{subject.status['pid']}/status").read_text()
        fields = dict(re.findall(r"(?m)^(Uid|Gid|Groups):(.*)$", text))
        uids, gids, groups = ([*map(int, fields[key].split())] for key in ("Uid", "Gid", "Groups"))
        return User(uids[1], gids[1], groups)
    if not paths.is_installed():
        return User(os.geteuid(), os.getegid(), os.getgroups())
    try:
        entry = pwd.getpwnam(paths.SERVICE_USER)
    except KeyError:
        raise ApplianceError(f"there is no user {paths.SERVICE_USER}: {reinstall()}") from None
    return User(entry.pw_uid, entry.pw_gid, os.getgrouplist(entry.pw_name, entry.pw_gid))


def service(subject: Target) -> Iterator[Finding]:
    status = subject.status
    if status is None:
        if paths.is_installed():
            cure = f"see why in `journalctl -u voice-appliance -n 30`, and run {_RESTART}"
            yield Finding("failure", "it is installed, and not running", cure)
        else:
            yield ok("none is installed or running")
        return
    # The other kinds have checks of their own.
    found = troubles(status, "worker", "settings")
    yield from found or [ok(f"{status['state']}, as process {status['pid']}")]


def permissions(subject: Target) -> Iterator[Finding]:
    user = service_user(subject)
    closed = [*_closed_files(subject, user), *_closed_devices(user)]
    yield from closed or [ok(f"{user.name} may use the files and devices")]


def real_time(subject: Target) -> Iterator[Finding]:
    installed = paths.is_installed()
    cure = _UNIT_CURE if installed else _SHELL_CURE
    devices = subject.status and subject.status["devices"]
    if devices:
        who, granted = "the service's audio thread", devices["real_time"]
    elif installed:
        who, granted = "the unit", _unit_allows_real_time()
    else:
        who, granted = "a program started here", apart("the trial", _gets_real_time, 60, cure)
    if not granted:
        text = f"{who} gets no real-time priority, so load can break the sound up"
        yield Finding("failure" if installed else "warning", text, cure)
    elif devices and not devices["memory_locked"]:
        cure = "the unit needs LimitMEMLOCK=infinity" if installed else _SHELL_CURE
        yield Finding("warning", "the audio process may be paged out while idle", cure)
    else:
        yield ok(f"{who} gets real-time priority")


def _closed_files(subject: Target, user: User) -> Iterator[Finding]:
    data = paths.data_folder().absolute()
    nearest = next(place for place in (data, *data.parents) if os.path.lexists(place))
    if not (nearest.is_dir() and user.may("wx", nearest)):
        cure = f"run `sudo install -d -m 700 -o {user.name} {data}`, or set APPLIANCE_DATA"
        yield Finding("failure", f"{user.name} cannot write to {nearest}", cure)
    for place in subject.config, paths.models_folder():
        if place and place.exists() and not user.may("rx" if place.is_dir() else "r", place):
            cure = "open it, and each folder above it, to that user"
            yield Finding("failure", f"{user.name} cannot read {place}", cure)


def _closed_devices(user: User) -> Iterator[Finding]:
    """Sound through a server needs none of these, and most computers' GPIO chips are root's."""
    patterns = ["snd/pcm*", *(("gpiochip*", "spidev0.0") if pins.pi_model() else ())]
    for pattern in patterns:
        nodes = sorted(pins.DEVICES.glob(pattern))
        if nodes and not any(user.may("rw", node) for node in nodes):
            gid = nodes[0].stat().st_gid
            cure = reinstall()
            if gid and gid not in user.groups:
                group = grp.getgrgid(gid).gr_name
                then = f"run {_RESTART}" if paths.is_installed() else "log in again"
                cure = f"run `sudo usermod -aG {group} {user.name}`, and {then}"
            text = f"{user.name} cannot open {nodes[0]}"
            yield Finding("failure" if paths.is_installed() else "warning", text, cure)


def _unit_allows_real_time() -> bool:
    if not shutil.which("systemctl"):
        raise ApplianceError("there is no systemctl to ask: start the service, and check again")
    command = ["systemctl", "show", paths.UNIT, "-p", "LimitRTPRIO", "-p", "RestrictRealtime"]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=20, check=False).stdout
    limit = re.search(r"LimitRTPRIO=(\w+)", shown)
    high_enough = limit and (limit[1] == "infinity" or int(limit[1]) >= _LEAST_PRIORITY)
    return bool(high_enough) and "RestrictRealtime=yes" not in shown


def _gets_real_time() -> bool:
    from appliance.audio.io.realtime import ask_for_real_time

    return ask_for_real_time()
