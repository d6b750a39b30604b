"""The profiles that come with the appliance, and the choice of one."""

import functools
from pathlib import Path

from appliance.core.errors import ApplianceError
from appliance.core.paths import shipped
from appliance.hardware.profile import Profile
from appliance.hardware.reading import parse, read_profile

PLAIN = "microphone"


@functools.cache
def profiles() -> dict[str, Profile]:
    files = sorted(shipped("hardware/profiles").glob("*.toml"))
    return {file.stem: parse(file.stem, file.read_text("utf-8")) for file in files}


def is_file(name: str) -> bool:
    return "/" in name or name.lower().endswith(".toml")


def profile_for(card_name: str, forced: str = "") -> Profile:
    """`forced` is [audio] profile: a profile's name, or the path of the operator's own."""
    known = profiles()
    if not forced:
        card = card_name.casefold()
        named = (p for p in known.values() if any(part.casefold() in card for part in p.cards))
        return next(named, known[PLAIN])
    if is_file(forced):
        return read_profile(Path(forced))
    if forced.lower() not in known:
        raise ApplianceError(
            f'there is no profile "{forced}": name a .toml file, or one of {", ".join(known)}'
        )
    return known[forced.lower()]
