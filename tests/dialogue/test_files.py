import pytest

from appliance.dialogue.loading import library, watching
from appliance.dialogue.loading.library import Library
from appliance.settings import Settings


@pytest.fixture
def soups(tmp_path, monkeypatch):
    """A file of choices, and a function that gives those in use after a look at it."""
    monkeypatch.setattr(watching, "STILL_SECONDS", 0.02)
    monkeypatch.setattr(watching, "CUT_SHORT_SECONDS", 3600)
    monkeypatch.setattr(watching, "OPEN_SECONDS", 3600)
    path = tmp_path / "soups.csv"
    path.write_text("soup\nleek\n")
    slot = {"name": "soup", "choices_file": path}
    form = {"name": "lunch", "ask": "Soup", "slot": [slot]}
    shelf = Library(Settings.model_validate({"form": [form]}))

    def in_use():
        shelf.refresh()
        return shelf.knowledge().menus["lunch"]["soup"].values

    return path, in_use


def test_one_look_takes_up_a_finished_change(soups):
    path, in_use = soups
    path.write_text("soup\nmiso\n")
    assert in_use() == ("miso",)
    path.with_name("draft").write_text("soup\npea\n")
    path.with_name("draft").replace(path)
    assert in_use() == ("pea",)


@pytest.mark.parametrize("made_anew", [False, True])
def test_a_copy_that_stalls_between_two_rows_is_not_used(soups, made_anew):
    path, in_use = soups
    if made_anew:
        path.unlink()
    with path.open("wb", buffering=0) as copy:
        copy.write(b"soup\nmiso\n")
        assert in_use() == in_use() == ("leek",)
        copy.write(b"pea\n")
    assert in_use() == ("miso", "pea")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_stops_inside_a_line_is_not_used(soups, encoding):
    path, in_use = soups
    path.write_text("soup\npea", encoding)
    assert in_use() == in_use() == ("leek",)
    path.write_text("soup\npea and ham\n", encoding)
    assert in_use() == ("pea and ham",)


def test_a_file_that_is_left_open_or_without_a_line_end_is_used_in_the_end(soups, monkeypatch):
    path, in_use = soups
    with path.open("wb", buffering=0) as file:
        file.write(b"soup\npea")
        assert in_use() == ("leek",)
        monkeypatch.setattr(watching, "OPEN_SECONDS", 0)
        assert in_use() == ("pea",)


def test_what_changed_while_it_was_read_is_not_used(soups, monkeypatch):
    path, in_use = soups
    read_choices = library.read_choices

    def overtaken(*arguments):
        monkeypatch.setattr(library, "read_choices", read_choices)
        path.write_text("soup\npe")
        half = read_choices(*arguments)
        path.write_text("soup\npea and ham\n")
        return half

    monkeypatch.setattr(library, "read_choices", overtaken)
    path.write_text("soup\nmiso\n")
    assert in_use() == ("leek",)
    assert in_use() == ("pea and ham",)
