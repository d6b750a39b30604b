"""Keeps the sound of fixed replies on disk."""

import contextlib
import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Generator
from pathlib import Path

import numpy as np

from appliance.core.sound import RATE
from appliance.engines.tts import Speech, TimedWord, Voice
from appliance.language.en.aloud.speakable import Speakable

_FORMAT = 1
_FULL_SCALE = 32767
SPARE_BYTES = 50_000_000  # half an hour of speech
_PRUNE_EVERY = 100  # entries stored
_speakable = Speakable()


class CachedVoice:
    """Plays clauses from disk if it can. Only `keep` stores, so no visitor's reply lands there."""

    def __init__(self, voice: Voice, folder: Path, identity: str) -> None:
        """`identity` names everything but the text that decides how a clause sounds."""
        self._voice = voice
        self._folder = folder
        self._identity = identity
        self._wanted: set[Path] = set()
        self._stored = 0

    def speak(self, clause: str) -> Generator[Speech, None, None]:
        stored = self._load(clause)
        if stored is None:
            yield from self._voice.speak(clause)
            return
        for start in range(0, len(stored.audio), RATE):
            yield Speech(stored.audio[start : start + RATE], () if start else stored.words)

    def keep(self, clause: str) -> Generator[None, None, None]:
        """Synthesise the clause and store it, unless it is stored already."""
        self._wanted.add(self._path(clause))
        if self._load(clause) is not None:
            return
        chunks = []
        for chunk in self._voice.speak(clause):
            chunks.append(chunk)
            yield
        if chunks:
            audio = np.concatenate([chunk.audio for chunk in chunks])
            # On a read-only or full disk the clause is synthesised when it is needed.
            with contextlib.suppress(OSError):
                if self._stored % _PRUNE_EVERY == 0:
                    self._prune()
                self._stored += 1
                self._store(clause, Speech(audio, chunks[0].words))

    def _prune(self) -> None:
        """Of what nobody has asked to keep since the start, only the newest is spared."""
        others = [(p.stat(), p) for p in self._folder.glob("*") if p not in self._wanted]
        spared = 0
        for status, path in sorted(others, key=lambda other: -other[0].st_mtime):
            spared += status.st_size
            if path.is_dir():
                shutil.rmtree(path)  # the draft of a worker that was killed
            elif spared > SPARE_BYTES:
                path.unlink()

    def _path(self, clause: str) -> Path:
        # The spoken form is in the key, so a release that says a clause otherwise makes it anew.
        key = repr((_FORMAT, self._identity, clause.split(), _speakable(clause))).encode()
        return self._folder / f"{hashlib.sha256(key).hexdigest()[:32]}.npz"

    def _load(self, clause: str) -> Speech | None:
        try:
            # The archive's checksums catch an entry that a power cut has damaged.
            with self._path(clause).open("rb") as file, np.load(file) as entry:
                audio, times = entry["audio"], entry["times"].tolist()
            words = (
                TimedWord(text, *span) for text, span in zip(clause.split(), times, strict=True)
            )
            return Speech(audio.astype(np.float32) / _FULL_SCALE, tuple(words))
        except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
            return None

    def _store(self, clause: str, speech: Speech) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        audio = np.round(speech.audio * _FULL_SCALE).astype(np.int16)
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            draft = Path(scratch) / "entry.npz"
            np.savez(draft, audio=audio, times=[word[1:] for word in speech.words])
            draft.replace(self._path(clause))
