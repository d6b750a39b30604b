import gc
from collections import deque

import numpy as np

from appliance.audio.capture import Capture
from appliance.audio.chime import start_sound
from appliance.audio.core import AudioCore
from appliance.audio.messages import Flush, Stretch
from appliance.audio.reference import Alignment
from appliance.models import locate
from appliance.queues.ring import Reader, Writer
from appliance.service.links import AudioLink
from appliance.sound import BLOCK, RATE


def test_the_callback_makes_no_garbage_that_needs_the_collector():
    """The audio process runs for months with the collector off."""
    link, echo = AudioLink(), deque(np.zeros((3, BLOCK), np.float32))
    rings, capture = link.rings, Capture(locate("silero-vad"), 0.5)
    ports = (Reader(rings.commands).poll, Reader(rings.playout).poll, Writer(rings.frames).offer)
    core, sound = AudioCore(capture, *ports, 3), start_sound()[:RATE]

    def play(take):
        link.commands.send(Flush(take))
        link.playout.send(Stretch(take, 0, sound))
        for _ in range(200):
            echo.append(core.process(echo.popleft()[:, None] / 2))

    link.commands.send(Alignment(delay=2 * BLOCK, path=1))
    play(1)
    gc.collect()
    gc.disable()
    try:
        play(2)
        assert gc.collect() == 0
    finally:
        gc.enable()
        link.close()
