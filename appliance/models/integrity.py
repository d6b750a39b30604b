"""Whether a model's files are still what was fetched.

Hashing the models takes seconds on a Pi, so each model's folder holds a receipt. A file whose size
and times are those on the receipt is not read again, unless the check is a thorough one.
"""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from appliance.models.catalogue import Model

Condition = Literal["installed", "missing", "damaged"]
RECEIPT = "receipt.json"


class _Receipt(BaseModel):
    version: Literal[1] = 1
    downloads: list[str] = []  # the hashes of what the files were made from
    hashes: dict[str, str] = {}
    stamps: dict[str, tuple[int, int, int]] = {}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(model: Model, folder: Path) -> None:
    """Vouch for the files in `folder`, which were just made from checked downloads."""
    files = {str(f.relative_to(folder)): f for f in folder.rglob("*") if f.is_file()}
    hashes = {name: sha256(file) for name, file in files.items()}
    stamps = {name: _stamp(file) for name, file in files.items()}
    _save(_Receipt(downloads=_downloads(model), hashes=hashes, stamps=stamps), folder)


def condition(model: Model, thorough: bool = False) -> Condition:
    if not model.folder.is_dir():
        return "missing"
    receipt = _load(model.folder)
    hashes = _expected_hashes(model, receipt)
    if not hashes or not all((model.folder / name).is_file() for name in hashes):
        return "damaged"
    stamps = {name: _stamp(model.folder / name) for name in hashes}
    if not thorough and (hashes, stamps) == (receipt.hashes, receipt.stamps):
        return "installed"
    intact = all(sha256(model.folder / name) == expected for name, expected in hashes.items())
    # Damage that left a file's times alone must fail the next quick check too.
    current = _Receipt(downloads=_downloads(model), hashes=hashes, stamps=stamps if intact else {})
    if current != receipt:
        with contextlib.suppress(OSError):  # a read-only folder is only slower to check
            _save(current, model.folder)
    return "installed" if intact else "damaged"


def _expected_hashes(model: Model, receipt: _Receipt) -> dict[str, str]:
    if not model.prepare:
        return {file.name: file.sha256 for file in model.files}
    # A converted file's bytes depend on the converter's release, so the catalogue cannot pin them.
    return receipt.hashes if receipt.downloads == _downloads(model) else {}


def _downloads(model: Model) -> list[str]:
    return [file.sha256 for file in model.files]


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _load(folder: Path) -> _Receipt:
    try:
        return _Receipt.model_validate_json((folder / RECEIPT).read_bytes())
    except (FileNotFoundError, ValidationError):
        return _Receipt()


def _save(receipt: _Receipt, folder: Path) -> None:
    draft = folder / f".{RECEIPT}.{os.getpid()}"
    with draft.open("w", encoding="utf-8") as file:
        file.write(receipt.model_dump_json(indent=1))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / RECEIPT)
