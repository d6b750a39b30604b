"""Keeps a reasoning model's thoughts out of its reply."""

import re

_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[think]": "[/think]",
    "\u25c1think\u25b7": "\u25c1/think\u25b7",
    "<|start_thinking|>": "<|end_thinking|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
_AROUND_THE_REPLY = ("<answer>", "</answer>", "<|start_response|>", "<|end_response|>")
_EVERY_TAG = (*_TAGS, *_TAGS.values(), *_AROUND_THE_REPLY)
_ANY_TAG = re.compile("|".join(map(re.escape, _EVERY_TAG)), re.IGNORECASE | re.ASCII)
_LONGEST_TAG = max(map(len, _EVERY_TAG))


def closed(prompt: str) -> str:
    """The prompt, with an end to any thought that its chat template has begun for the model."""
    ends = [end for start, end in _TAGS.items() if prompt.rstrip().lower().endswith(start)]
    return f"{prompt}\n{ends[0]}\n\n" if ends else prompt


class ThoughtFilter:
    """Takes a reply in pieces, however they cut its tags, and gives what may be spoken.

    Some chat templates write the opening tag themselves. The reply then starts in mid-thought, and
    nothing shows that before the closing tag. So unless `starts_inside` is known to be false, all
    is held until a tag or the reply's end settles it.
    """

    def __init__(self, starts_inside: bool | None) -> None:
        self.starts_inside = starts_inside
        self._holding = starts_inside is not False
        self._thinking = False  # after an opening tag
        self._held = self._partial_tag = ""

    def feed(self, piece: str) -> str:
        text, spoken = self._partial_tag + piece, ""
        while tag := _ANY_TAG.search(text):
            spoken += self._between_tags(text[: tag.start()])
            self._at_tag(tag[0].lower())
            text = text[tag.end() :]
        cut = _where_a_tag_may_start(text)
        self._partial_tag = text[cut:]
        return spoken + self._between_tags(text[:cut])

    def set_apart(self) -> None:
        """The server sends thoughts in a field of their own, so its text is the reply."""
        self.starts_inside = self._holding = False

    def finish(self, whole: bool) -> str:
        """What was held, if it has proved to be no thought. A reply that was cut proves nothing."""
        if not self._holding:
            return ""
        is_reply = whole and self.starts_inside is None
        self.starts_inside = False if is_reply else None
        return self._held if is_reply else ""

    def _between_tags(self, text: str) -> str:
        if self._holding and not self._thinking:
            self._held += text
        return "" if self._holding or self._thinking else text

    def _at_tag(self, tag: str) -> None:
        if tag in _AROUND_THE_REPLY:
            return
        opens = tag in _TAGS
        if not opens and not self._thinking:
            self.starts_inside, self._holding = True, False
        elif not opens and not self._held.strip():  # the reply began with a whole thought
            self.starts_inside, self._holding = bool(self.starts_inside), False
        self._thinking = opens


def _where_a_tag_may_start(text: str) -> int:
    for at in range(max(0, len(text) - _LONGEST_TAG), len(text)):
        if any(tag.startswith(text[at:].lower()) for tag in _EVERY_TAG):
            return at
    return len(text)
