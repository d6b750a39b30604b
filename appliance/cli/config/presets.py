"""Settings that suit a kind of place or of visitor. docs/operating.md gives the reasons."""

from typing import NamedTuple


class Preset(NamedTuple):
    purpose: str
    values: dict[str, float]


# The two rooms set the same keys, so that one replaces the other. The third goes with either.
PRESETS = {
    "quiet-desk": Preset(
        "Hears soft voices, and yields at once. In noise it would dip too often.",
        {
            "interruption.vad_threshold": 0.35,
            "interruption.min_speech_ms": 10,
            "interruption.pause_after_ms": 100,
            "interruption.min_words": 2,
        },
    ),
    "noisy-hall": Preset(
        "Talks on through clatter and passing voices. It yields a little later.",
        {
            "interruption.vad_threshold": 0.65,
            "interruption.min_speech_ms": 100,
            "interruption.pause_after_ms": 250,
            "interruption.min_words": 3,
        },
    ),
    "pause-to-think": Preset(
        "Waits longer before it answers, for people who pause to think.",
        {
            "turns.answer_ms": 500,
            "turns.finished_ms": 1100,
            "turns.unsure_ms": 1600,
            "turns.open_ms": 2200,
            "turns.dictation_ms": 2600,
            "turns.hesitation_ms": 3500,
            "turns.unfinished_ms": 6000,
            "turns.commit_ms": 1300,
            "turns.patience": 1.5,
            "turns.join_ms": 2500,
            "turns.longest_turn_s": 60,
        },
    ),
}
