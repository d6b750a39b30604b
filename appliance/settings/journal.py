"""The [journal] table."""

from pydantic import Field

from appliance.settings.section import Section


class JournalSettings(Section):
    transcripts: bool = True
    """Whether what was said is stored, here and in the records. Times and verdicts always are."""
    audio: bool = False
    """Whether visitors' voices are stored, so that a visit can be replayed. About 2 MB a minute."""
    keep_days: float = Field(default=90, gt=0, le=36_500)
    """Older visits are deleted, and so are the records of drafts that were never confirmed."""
    max_mb: float = Field(default=500, ge=1, le=100_000)
    """Past this size the oldest audio is deleted, and then the oldest visits."""
