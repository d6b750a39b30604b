"""The conversation as the language model reads it: only words that were really heard."""

from appliance.engines.llm import Message

History = tuple[Message, ...]

MOST_MESSAGES = 40
# The model's cache holds a prefix, so dropping one message a turn would lose it every turn.
DROPPED_AT_ONCE = 20


def with_turn(history: History, text: str) -> History:
    """Add the user's words. Chat templates want the roles to alternate, so two in a row join."""
    if history and history[-1].role == "user":
        return (*history[:-1], Message("user", f"{history[-1].content} {text}"[-2000:]))
    if len(history) >= MOST_MESSAGES:
        history = history[DROPPED_AT_ONCE:]
    return (*history, Message("user", text))


def with_reply(history: History, heard: str, *, cut: bool, replaces: bool) -> History:
    """Add what was heard of a reply, or replace the last reply when more of it was played."""
    if replaces and history and history[-1].role == "assistant":
        history = history[:-1]
    if not heard or not history or history[-1].role != "user":
        return history
    return (*history, Message("assistant", heard + "—" if cut else heard))
