"""Remembers the mute as an empty file, which a power cut cannot leave half written."""

import os
import threading
from pathlib import Path

from appliance.core.files import sync_folder
from appliance.service.gpio.inputs import RETRY_SECONDS

NAME = "muted"


class MuteFile:
    def __init__(self, folder: Path) -> None:
        self.problem = ""
        self._path = folder / NAME
        self._wanted, self._closing = False, False
        self._changed = threading.Event()
        self._writer = threading.Thread(target=self._keep_writing, name="mute", daemon=True)

    def recall(self) -> bool:
        """A disk that will not say counts as muted."""
        try:
            self._path.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            pass
        return True

    @property
    def is_read_only(self) -> bool:
        folder = self._path.parent
        return folder.is_dir() and not os.access(folder, os.W_OK)

    def keep(self, muted: bool) -> None:
        """Returns at once: an SD card can take seconds to write."""
        self._wanted = muted
        self._changed.set()
        if self._writer.ident is None:
            self._writer.start()

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        if self._writer.is_alive():
            self._writer.join(5)

    def _keep_writing(self) -> None:
        while True:
            self._changed.wait(RETRY_SECONDS if self.problem else None)
            self._changed.clear()
            last = self._closing
            try:
                self._write(self._wanted)
                self.problem = ""
            except OSError as error:
                self.problem = (
                    f"a restart would forget the last change of the mute ({error.strerror}): "
                    f"make {self._path.parent} writable"
                )
            if last:
                return

    def _write(self, muted: bool) -> None:
        if muted:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
        else:
            self._path.unlink(missing_ok=True)
        sync_folder(self._path.parent)
