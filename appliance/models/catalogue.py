"""The models that can be fetched by name."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from appliance.core.paths import models_folder, shipped


@dataclass(frozen=True)
class File:
    path: str  # at the source
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Model:
    name: str
    role: str
    licence: str
    origin: Literal["hub", "wheel", "web"]
    source: str
    revision: str
    files: tuple[File, ...]
    main: str = ""
    prepare: Literal["gguf", "int8", "unzip"] | None = None
    platform: str = "any"  # of the wheel: every machine takes the same one, so the hashes hold

    @property
    def folder(self) -> Path:
        return models_folder() / self.name

    @property
    def workshop(self) -> Path:
        """Whole files stay here after a failure, and are not downloaded again."""
        return models_folder() / f".{self.name}.partial"

    def bytes_fetched(self) -> int:
        return sum(file.stat().st_size for file in self.workshop.rglob("*") if file.is_file())

    @property
    def download_size(self) -> int:
        return sum(file.size for file in self.files)


@functools.cache
def catalogue() -> dict[str, Model]:
    text = shipped("models/catalogue.toml").read_text("utf-8")
    return {
        name: Model(name=name, **entry | {"files": tuple(File(**f) for f in entry["files"])})
        for name, entry in tomllib.loads(text).items()
    }
