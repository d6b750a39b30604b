"""The mute. Whatever is in doubt leaves the microphone off."""

from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.service.gpio.inputs import PinInput
from appliance.service.gpio.mute_file import MuteFile

_DELIBERATE_SECONDS = 0.02  # a spark on the wire is shorter, and a finger is longer


class Mute:
    """Decides from the button, the switch and the stored state whether the microphone is off."""

    def __init__(self, folder: Path, button: PinInput | None, switch: PinInput | None) -> None:
        self.button, self.switch = button, switch
        self._memory = MuteFile(folder)
        # On a read-only disk, a press before the restart would have left no trace.
        self._presumed = bool(button) and self._memory.is_read_only
        self._latched = self._memory.recall() or self._presumed
        self._unmuting_since: float | None = None

    @property
    def on(self) -> bool:
        return self._latched or self._switched or bool(self.blind)

    @property
    def blind(self) -> str:
        """Why somebody may believe that they have muted it, and we could not know."""
        failures = (control.failure for control in (self.switch, self.button) if control)
        return next(filter(None, failures), "")

    @property
    def problems(self) -> list[str]:
        found = [self._memory.problem]
        if self.blind:
            found.append(f"the microphone is kept muted: {self.blind}")
        elif self.button:
            found.append(self.button.problem)
        if self._presumed:
            found.append(
                "it started muted, since the data folder is read-only and could not have kept a "
                "mute: press the mute button, and repair the disk"
            )
        return [problem for problem in found if problem]

    def set(self, muted: bool) -> None:
        if not muted and self.blind:
            raise ApplianceError(self.blind)
        if not muted and self.switch and self._switched:
            raise ApplianceError(f"{self.switch.line} holds it muted: move the switch")
        self._latch(muted)

    def poll(self) -> None:
        """A press mutes at once. Unmuting takes a whole press and its release."""
        if self.switch:
            self.switch.edges()
        for down, at in self.button.edges() if self.button else ():
            since, self._unmuting_since = self._unmuting_since, None
            if down and self._latched:
                self._unmuting_since = at
            elif down:
                self._latch(True)
            elif since is not None and at - since >= _DELIBERATE_SECONDS and not self.blind:
                self._latch(False)

    def close(self) -> None:
        self._memory.close()

    @property
    def _switched(self) -> bool:
        return self.switch is not None and self.switch.down

    def _latch(self, muted: bool) -> None:
        self._presumed, self._unmuting_since = False, None
        if muted or self._latched:
            self._memory.keep(muted)
        self._latched = muted
