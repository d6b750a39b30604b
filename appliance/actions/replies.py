"""What an action is sent, and what is made of its reply."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from appliance.dialogue.protocol import Commit, Outcome, Result, Run
from appliance.settings.actions import Action
from appliance.settings.template import PLACE

LARGEST_REPLY = 1_000_000  # bytes
LONGEST_RESULT = 1000  # characters that may be spoken


@dataclass(frozen=True)
class Reply:
    outcome: Outcome
    body: bytes = b""
    detail: str = ""  # for the operator; it holds none of the visitor's words


def payload(action: Action, arguments: Mapping[str, object]) -> bytes:
    body = dict(arguments) if action.body is None else _filled(action.body, arguments)
    return json.dumps(body).encode()


def _filled(template: object, arguments: Mapping[str, object]) -> object:
    """Values go into the structure, never into JSON text. A lone place keeps its value's type."""
    if isinstance(template, dict):
        return {key: _filled(inner, arguments) for key, inner in template.items()}
    if isinstance(template, list):
        return [_filled(inner, arguments) for inner in template]
    if not isinstance(template, str):
        return template
    if alone := PLACE.fullmatch(template):
        return arguments.get(alone[1])
    return PLACE.sub(lambda place: str(arguments.get(place[1], "")), template)


def result_of(request: Commit | Run, action: Action, reply: Reply) -> Result:
    if reply.outcome != "done":
        return Result(request, reply.outcome)
    text = reply.body.decode(errors="replace")
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = text
    # A refusal has no result to pick, and must not pass for a success.
    if action.result and not _refuses(content):
        content = _inside(content, action.result)
        if content is None and not request.irreversible:
            return Result(request, "failed")
    if not isinstance(content, dict):
        return Result(request, "done", _speakable(content))
    offered = content.get("offer")
    offers = tuple(map(_speakable, offered)) if isinstance(offered, list) else ()
    said, refused = _speakable(content.get("say")), _refuses(content)
    outcome: Outcome = "failed" if refused and request.irreversible else "done"
    return Result(request, outcome, said, refused, offers)


def _refuses(content: object) -> bool:
    return isinstance(content, dict) and not content.get("ok", True)


def _inside(content: object, path: str) -> object:
    for key in path.split("."):
        if isinstance(content, list):
            content = {str(index): item for index, item in enumerate(content)}
        content = content.get(key) if isinstance(content, dict) else None
    return content


def _speakable(content: object) -> str:
    if content is None or isinstance(content, dict | list):
        return ""
    text = ("no", "yes")[content] if isinstance(content, bool) else str(content)[:LONGEST_RESULT]
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
