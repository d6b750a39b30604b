"""`appliance calibrate`: how late the echo is, and how much of it is removed."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from appliance.cli.options import settings_option
from appliance.errors import ApplianceError
from appliance.settings import Settings

LONGEST_SECONDS = 600


@click.command("calibrate")
@click.option(
    "--from",
    "recording",
    type=click.Path(path_type=Path),
    metavar="FILE",
    required=True,
    help="A recording: channel 0 is the microphone, channel 1 what was played.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@settings_option
def command(recording: Path, as_json: bool, settings: Settings) -> None:
    """Measure the echo's delay and its removal, and find who speaks over it."""
    from appliance.audio.offline import SETTLING_SECONDS, calibrate
    from appliance.models import ensure, locate
    from appliance.recording import read_channels
    from appliance.sound import RATE

    sound = read_channels(recording, LONGEST_SECONDS)
    if sound.shape[1] < 2:
        raise ApplianceError(
            f"{recording} has one channel: put the microphone in channel 0 and what was played in 1"
        )
    if len(sound) < (SETTLING_SECONDS + 1) * RATE:
        raise ApplianceError(f"{recording} is too short: record {SETTLING_SECONDS + 1} s or more")
    mic, played = sound[:, 0].copy(), sound[:, 1].copy()
    if not mic.any():
        raise ApplianceError(f"channel 0 of {recording} is silent: unmute the microphone")
    if not played.any():
        raise ApplianceError(f"channel 1 of {recording} is silent: record while something plays")
    ensure(["silero-vad"])
    result = calibrate(mic, played, locate("silero-vad"), settings.interruption.vad_threshold)
    if as_json:
        click.echo(json.dumps(asdict(result)))
        return
    missing = "no echo found within 500 ms: a headset, or are the channels swapped?"
    speech = ", ".join(f"{start:.2f}-{end:.2f} s" for start, end in result.user_speech)
    click.echo(f"Delay        {missing if result.delay_ms is None else f'{result.delay_ms} ms'}")
    click.echo(f"Removed      {result.erle_db} dB after the first {SETTLING_SECONDS} s")
    click.echo(f"User speech  {speech or 'none'}")
