"""What `say` may be given."""

from appliance.core.errors import ApplianceError
from appliance.core.terminal import printable

LONGEST_CHARACTERS = 1000  # about a minute of speech


def checked(text: str) -> str:
    """The text as one line, or a refusal."""
    if len(text) > LONGEST_CHARACTERS:
        raise ApplianceError(
            f"the text is over the limit of {LONGEST_CHARACTERS} characters: say it in parts"
        )
    if not any(character.isalnum() for character in text):
        raise ApplianceError("the text has no words: give something to say")
    return " ".join(printable(text).split())
