"""A recogniser as a contributor would add one: it gives text and confidence, and nothing else."""

from appliance.engines.stt.moonshine.recognizer import MoonshineRecognizer


class PlainRecognizer:
    def __init__(self, folder):
        self._moonshine = MoonshineRecognizer(folder)

    def transcribe(self, audio, draft, expected):
        return (yield from self._moonshine.transcribe(audio, "", ()))
