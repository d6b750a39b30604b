"""Keeps one child running."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from appliance.errors import ApplianceError
from appliance.service.child import Child, Death
from appliance.service.links import Link
from appliance.settings import Settings

L = TypeVar("L", bound=Link)

_BACK_OFF_SECONDS = (0.0, 0.5, 1.0, 2.0, 4.0)
_STABLE_SECONDS = 30.0  # of work, after which the back-off starts afresh
_ATTEMPTS_AT_START = 3


class Supervisor(Generic[L]):
    """A child that has never worked ends the appliance. One that has is restarted for ever.

    `link` is always usable: what is sent while the child is down waits for its successor.
    """

    def __init__(
        self, new_link: Callable[[], L], settings: Settings, on_death: Callable[[Death], object]
    ) -> None:
        self._new_link, self._settings, self._on_death = new_link, settings, on_death
        self.link = new_link()
        self.child: Child | None = None
        self.working = False
        self._has_worked = False
        self._working_since = self._start_at = 0.0
        self._failures = 0

    def mark_working(self) -> None:
        self.working = self._has_worked = True
        self._working_since = time.monotonic()

    def check(self) -> None:
        if self.child is None:
            if time.monotonic() >= self._start_at:
                link = self.link
                self.child = Child(link.module, (self._settings, link.rings), link.descriptors)
        elif death := self.child.death():
            self.replace(death)

    def replace(self, death: Death) -> None:
        now = time.monotonic()
        if self.working and now - self._working_since > _STABLE_SECONDS:
            self._failures = 0
        self._start_at = now + _BACK_OFF_SECONDS[min(self._failures, len(_BACK_OFF_SECONDS) - 1)]
        self._failures += 1
        self.close()
        self.link = self._new_link()
        if not self._has_worked and death.curable:
            raise ApplianceError(death.cause)
        self._on_death(death)
        if not self._has_worked and self._failures >= _ATTEMPTS_AT_START:
            raise ApplianceError(
                f"the {self.link.name} process cannot start ({death.cause}): "
                "run `appliance config check`, and `appliance run --verbose` for its output"
            )

    def close(self) -> None:
        if self.child is not None:
            self.child.kill()
        self.child, self.working = None, False
        self.link.close()
