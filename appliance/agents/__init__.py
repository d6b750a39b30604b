"""The starter agents. Each is a settings file and no more."""

from importlib import resources

STARTERS = ("desk", "reception", "cafe")


def starter(name: str) -> str:
    return (resources.files(__name__) / f"{name}.toml").read_text("utf-8")
