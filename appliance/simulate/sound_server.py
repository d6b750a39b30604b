"""A sound card made of a private PulseAudio, for running the live service where there is none.

One stereo null sink is the room. The loudspeaker plays on its left and the visitor on its right,
and the microphone hears both, so the appliance gets its own echo at full strength.
"""

import contextlib
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from appliance.audio.io.realtime import ask_for_real_time
from appliance.core.sound import RATE, Samples

_MODULES = (
    # A null sink that may rewind buffers two seconds, which PortAudio does not wait for.
    f"null-sink sink_name=room rate={RATE} channels=2 format=float32le norewinds=1",
    "remap-sink sink_name=speaker master=room master_channel_map=left channel_map=mono remix=no",
    "remap-sink sink_name=visitor master=room master_channel_map=right channel_map=mono remix=no",
    "remap-source source_name=mic master=room.monitor master_channel_map=mono channel_map=mono",
)
_RAW = ("--raw", "--format=float32le", f"--rate={RATE}")
_TAPE_CHUNK = RATE // 200


class SoundServer:
    """Plays a visitor into the live service's microphone, and records its loudspeaker."""

    def __init__(self, folder: str) -> None:
        self._folder, self._socket = folder, Path(folder, "socket")
        # These make the room a process's default devices.
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "mic",
        }
        self._chunks: list[tuple[float, Samples]] = []
        self._server = self._start()

    def close(self) -> None:
        self._server.kill()
        self._server.wait()
        self._socket.unlink(missing_ok=True)

    @contextlib.contextmanager
    def unplugged(self) -> Iterator[None]:
        self.close()
        yield
        self._server = self._start()

    def say(self, sound: Samples) -> None:
        """Play the visitor's voice, and return when it is over."""
        command = ["pacat", *_RAW, "--channels=1", "--device=visitor", "--latency-msec=200"]
        subprocess.run(command, input=sound.tobytes(), env=self._environ(), check=True, timeout=120)

    def loudspeaker(self, since: float) -> list[tuple[float, Samples]]:
        """What was played after a monotonic time, in chunks of 5 ms with the time of each."""
        chunks = self._chunks
        start = len(chunks)
        while start and chunks[start - 1][0] > since:
            start -= 1
        return chunks[start:]

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        command = ["parec", *_RAW, "--channels=2", "--device=room.monitor", "--latency-msec=5"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=self._environ()) as recorder:
            ask_for_real_time(recorder.pid)
            thread = threading.Thread(target=self._keep, args=(recorder,))
            thread.start()
            try:
                yield
            finally:
                recorder.kill()
                thread.join()

    def _start(self) -> "subprocess.Popen[bytes]":
        modules = (*_MODULES, f"native-protocol-unix socket={self._socket} auth-anonymous=1")
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
        command += [f"--load=module-{module}" for module in modules]
        private = os.environ | {"HOME": self._folder, "XDG_RUNTIME_DIR": self._folder}
        server = subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL)
        while not self._socket.exists():
            if server.poll() is not None:
                raise RuntimeError(f"pulseaudio ended with status {server.returncode}")
            time.sleep(0.02)
        for thread in Path(f"/proc/{server.pid}/task").iterdir():
            ask_for_real_time(int(thread.name), above=1)
        return server

    def _keep(self, recorder: "subprocess.Popen[bytes]") -> None:
        assert recorder.stdout is not None
        ask_for_real_time()
        while len(data := recorder.stdout.read(8 * _TAPE_CHUNK)) == 8 * _TAPE_CHUNK:
            self._chunks.append((time.monotonic(), np.frombuffer(data, np.float32)[::2]))

    def _environ(self) -> dict[str, str]:
        return os.environ | self.environment


@contextlib.contextmanager
def sound_server() -> Iterator[SoundServer]:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(SoundServer(folder)) as server:
        yield server
