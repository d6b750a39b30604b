"""Models named hf:OWNER/REPO/FILE."""

import re
from dataclasses import dataclass
from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.core.paths import models_folder

PREFIX = "hf:"


@dataclass(frozen=True)
class HubFile:
    repository: str
    path: str

    @classmethod
    def parse(cls, name: str) -> "HubFile":
        match = re.fullmatch(r"hf:(\w[\w.-]*/\w[\w.-]*)/(\w[^/]*(?:/\w[^/]*)*)", name)
        if not match:
            raise ApplianceError(f"{name} names no hub file: write hf:OWNER/REPO/FILE")
        return cls(*match.groups())

    @property
    def folder(self) -> Path:
        return models_folder() / "hub" / self.repository

    @property
    def paths(self) -> list[str]:
        """A Piper voice is of no use without the description beside it."""
        return [f"{self.path}.json", self.path] if self.path.endswith(".onnx") else [self.path]

    @property
    def installed(self) -> bool:
        return all((self.folder / path).is_file() for path in self.paths)
