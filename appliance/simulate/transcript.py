"""A simulation's conversation as lines of text."""

from collections.abc import Iterable, Iterator

from appliance.core.events import Event, Fault, ReplyEnded, SoundDismissed, TurnEnded


def transcript(events: Iterable[Event]) -> Iterator[str]:
    for event in events:
        match event:
            case TurnEnded():
                line = f"visitor    {event.words}"
            case ReplyEnded():
                line = f"appliance  {as_played(event)}"
            case SoundDismissed():
                line = f"           [let pass: {event.verdict}]"
            case Fault():
                line = f"           [fault: {event.cause}]"
            case _:
                continue
        yield f"{event.time:6.1f} s  " + "".join(filter(str.isprintable, line))


def as_played(reply: ReplyEnded) -> str:
    return reply.words + (f" — [cut: {reply.cut}]" if reply.cut else "")
