import runpy
from pathlib import Path


def test_the_manual_lists_todays_settings():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/ci/write_settings_doc.py"))
    current = script["TARGET"].read_text("utf-8") == script["page"]()
    assert current, "run scripts/ci/write_settings_doc.py"
