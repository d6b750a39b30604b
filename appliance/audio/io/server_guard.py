"""Works around PortAudio's faults in a full-duplex stream on a sound server."""

import threading
from collections.abc import Callable

from appliance.audio.io.drivers import Callback
from appliance.audio.io.realtime import step_down, step_up

_RESTART_AFTER, _SETTLED_AFTER = 5, 15  # blocks with no xrun
_LONGEST_YIELD = 50  # blocks. On a busy machine, normal priority may be what causes the xruns


class ServerGuard:
    """Wraps the stream's callback.

    When input is waiting and the server has not yet asked for output, PortAudio spins. That
    happens as a stream starts and after an xrun. At real-time priority it starves the very server
    that it waits for, and every program's sound breaks up. So the thread yields that priority
    until the stream has settled.

    After an xrun PortAudio recovers playback alone. The input that piled up would stay as latency
    for good, so the stream is restarted.
    """

    def __init__(self, on_block: Callback, restart: Callable[[], object]) -> None:
        self._on_block, self._restart = on_block, restart
        self._thread = 0  # each start of the stream has a new one
        self._calm_blocks = self._unsettled_blocks = 0
        self._piled_up = self._yielding = False

    def __call__(self, recorded: bytes, xrun: bool) -> bytes:
        thread = threading.get_native_id()
        if thread != self._thread:
            self._thread, self._calm_blocks, self._yielding = thread, 0, False
        self._calm_blocks = 0 if xrun else self._calm_blocks + 1
        self._piled_up |= xrun
        if self._piled_up and self._calm_blocks == _RESTART_AFTER:
            self._piled_up = False
            self._restart()
        settled = self._calm_blocks > _SETTLED_AFTER
        self._unsettled_blocks = 0 if settled else self._unsettled_blocks + 1
        yielding = 0 < self._unsettled_blocks <= _LONGEST_YIELD
        if yielding != self._yielding:
            self._yielding = yielding
            (step_down if yielding else step_up)()
        return self._on_block(recorded, xrun)
