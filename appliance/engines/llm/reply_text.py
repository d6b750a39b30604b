"""What any language model is shown of a conversation, and how much of its reply is used."""

import re
from collections.abc import Generator, Sequence
from contextlib import closing

from appliance.engines.llm import Message
from appliance.language.en.aloud.clauses import ends_sentence, split_clauses

INTERRUPTED = "\u2014"
FILLER = re.compile(r"(?:well|h+m+|u+m+|u+h+|e+r+m*|a+h+|o+h+|so)\b", re.IGNORECASE)
_OPENING_FILLERS = re.compile(rf"\s*(?:{FILLER.pattern}[,.!\u2026]+\s*)*", re.IGNORECASE)
# First clauses that models often write. They are voiced ahead, like the fixed replies.
COMMON_OPENINGS = (
    *("Yes,", "No,", "Sure,", "Sure!", "Of course,", "Of course!", "Okay,", "Hello,", "Hello!"),
    *("You can", "You're welcome", "You're welcome!", "No problem,", "I'm sorry"),
    *("I'm sorry,", "I'm glad", "I'm here", "There are", "The capital", "Once upon"),
)


def conversation(messages: Sequence[Message], prompt: str) -> tuple[str, list[Message]]:
    """The instructions, and turns that alternate from a user's on, as chat templates insist.

    An interrupted reply loses its mark, which small models soon copy.
    """
    instructions = "\n\n".join(content for role, content in messages if role == "system")
    turns: list[Message] = []
    for role, content in messages:
        text = (content.rstrip(INTERRUPTED) if role == "assistant" else content).strip()
        if role == "system" or not text or (role == "assistant" and not turns):
            continue
        if turns and turns[-1].role == role:
            text = f"{turns.pop().content} {text}"
        turns.append(Message(role, text))
    return instructions or prompt, turns


def most_tokens(words: int) -> int:
    """A bound for a reply that `shaped` does not end, such as one without spaces."""
    return 3 * words + 40


def shaped(pieces: Generator[str, None, None], words: int) -> Generator[str, None, None]:
    """The reply without an opening filler, up to the sentence in which it reaches `words`.

    A sentence that runs on is closed at a comma, and failing that where it stands.
    """
    text = ""
    with closing(pieces):
        for piece in _without_filler(pieces):
            # A server may send several words at once, and the end may lie between them.
            for part in re.findall(r"\s*\S+|\s+", piece) or [""]:
                over = len(text.split()) - words
                if over >= 0 and part[:1].isspace() and _sentence_over(text, part):
                    yield "" if ends_sentence(text) else "."
                    return
                at_comma = over >= words // 2 and part in (",", ";") and text[-1].isalpha()
                if at_comma or (over >= words + 10 and part[:1].isspace()):
                    yield "."
                    return
                text += part
                yield part


def _sentence_over(text: str, following: str) -> bool:
    last = text.split()[-1]
    return not re.fullmatch(r"\d\d?\.", last) and (
        "\n" in following or len(split_clauses(f"it {last} {following}")) > 1
    )


def _without_filler(pieces: Generator[str, None, None]) -> Generator[str, None, None]:
    held = ""
    for piece in pieces:
        held += piece
        match = _OPENING_FILLERS.match(held)
        assert match
        rest = held[match.end() :]
        if re.search(r"\W", rest):  # the first word is whole, and is no filler
            yield rest[0].upper() + rest[1:] if match[0].strip() else rest
            yield from pieces
            return
        yield ""
    yield held.strip()
