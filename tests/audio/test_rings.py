import numpy as np

from appliance.audio.messages import AudioChunk, CapturedBlock, Frame, Hold
from appliance.audio.rings import ChunkLayout, FrameLayout
from appliance.core.sound import BLOCK

CLEAN, MIC, OUT = np.random.default_rng(0).normal(size=(3, BLOCK)).astype(np.float32)


def test_a_frame_comes_back_as_it_was():
    strided_mic = np.stack([MIC, OUT], axis=1)[:, 0]
    heard = CapturedBlock(CLEAN, np.True_, -31.25)
    frame = Frame(heard, False, strided_mic, OUT, 7, 2**40, 160, Hold.PAUSED, 3)
    back = FrameLayout().decode(FrameLayout().encode(frame))
    np.testing.assert_equal(back, frame)
    assert back.hold is Hold.PAUSED


def test_a_stretch_of_any_length_comes_back_as_it_was():
    for length in (0, 1, BLOCK):
        stretch = AudioChunk(2, 4800, OUT[:length])
        np.testing.assert_equal(ChunkLayout().decode(ChunkLayout().encode(stretch)), stretch)
