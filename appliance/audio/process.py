"""The audio process. Its main thread only sleeps, so the callback never waits for the GIL."""

import gc
from typing import NoReturn

from appliance.audio.capture import Capture
from appliance.audio.core import AudioCore
from appliance.audio.duplex import Duplex
from appliance.audio.health import HealthMeter, Opened
from appliance.audio.messages import Frame
from appliance.audio.realtime import ask_for_real_time, limit_spinning, lock_memory
from appliance.audio.rings import AudioRings
from appliance.models import locate
from appliance.queues.ring import Reader, Writer
from appliance.settings import Settings
from appliance.sound import BLOCK_SECONDS


def serve(settings: Settings, rings: AudioRings) -> NoReturn:
    duplex = Duplex(settings.audio)
    capture = Capture(locate("silero-vad"), settings.interruption.vad_threshold)
    frames, reports = Writer(rings.frames), Writer(rings.reports)
    meter = HealthMeter(reports.offer)

    def report(frame: Frame) -> None:
        meter.dropped_frames += not frames.offer(frame)

    gc.collect()
    gc.disable()
    # Before the stream opens, so that a sound server's client thread inherits it with PortAudio's.
    limit_spinning()
    real_time = ask_for_real_time()
    duplex.open()
    core = AudioCore(
        capture,
        Reader(rings.commands).poll,
        Reader(rings.playout).poll,
        report,
        round(duplex.output_latency / BLOCK_SECONDS),
    )
    mic, speaker = duplex.mic, duplex.speaker
    formats = (mic.device.name, speaker.device.name, mic.rate, speaker.rate)
    latencies = (round(1000 * duplex.input_latency), round(1000 * duplex.output_latency))
    reports.put(Opened(*formats, *latencies, real_time, lock_memory()))
    duplex.run(core.process, meter.account)
