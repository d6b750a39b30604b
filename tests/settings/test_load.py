from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from appliance.core.errors import ApplianceError
from appliance.settings import Settings
from appliance.settings.load import LARGEST_MB, load_settings, load_table
from appliance.settings.paths import ModelName, SettingsPath
from appliance.settings.section import Section

CLEAN = '[agent]\nchat = false\nfallback = """\nCafé\nclosed"""\n\n[turns]\njoin_ms = 900\n'


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "agent.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def complaint(path, model=Settings):
    with pytest.raises(ApplianceError) as caught:
        load_table(path, model)
    return str(caught.value).removeprefix(f"{path}, ")


def test_the_screen_and_the_metrics_cannot_share_a_port(save):
    with pytest.raises(ApplianceError, match="the screen has this port"):
        load_settings(save("[screen]\nport = 8080\n[metrics]\nport = 8080"))


def test_no_file_and_an_empty_file_give_the_defaults(save):
    assert load_settings(None) == Settings()
    assert load_settings(save("")).model_dump() == Settings().model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(save, encoding):
    clean = load_settings(save(CLEAN))
    assert clean.agent.fallback == "Café\nclosed"
    assert load_settings(save(CLEAN.replace("\n", "\r\n").encode(encoding))) == clean


@pytest.mark.parametrize("text", ["Zoë ™ é", "Ω ñ ™ ñ", "\u202e ✓"])
def test_odd_text_in_utf_8_is_never_taken_for_another_encoding(save, text):
    assert load_settings(save(f'[agent]\nfallback = "{text}"\n')).agent.fallback == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[agent]\nfalback = 'x'", "line 2: agent.falback: unknown key: did you mean 'fallback'?"),
        ("# [agent]\n\n[Agent]", "line 3: Agent: unknown key: did you mean 'agent'?"),
        ("chat = false", "line 1: chat: unknown key: move it under [agent]"),
        ("[voice]\nxyzzy = 1", "line 2: voice.xyzzy: unknown key: the keys here are model, "),
        ("[turns]\njoin_ms = '2 s'", "line 2: turns.join_ms: should be a whole number, with no"),
        ("[turns]\njoin_ms = -1", "line 2: turns.join_ms: should be greater than or equal to 0"),
        ("[turns]\njoin_ms = true", "line 2: turns.join_ms: should be a number, not true or"),
        ("turns.patience = nan", "line 1: turns.patience: should be a finite number"),
        ("[[agent]]", "line 1: agent: should be a table"),
        ("[interruption]\nstop_words = 'no'", "line 2: interruption.stop_words: should be a list"),
        ("[interruption]\nstop_words = [\n'a]', # [\n2,\n]", "line 4: interruption.stop_words: "),
        ('[agent]\nprompt = """\nchat = [\\""""\nchat = 7', "line 4: agent.chat: should be true"),
        ("[agent]\nchat = 'a'\nprompt = '''\n'''", "line 2: agent.chat: "),
        ("[agent]\nprompt = [\n1]", "line 2: agent.prompt: should be text in quotes"),
    ],
)
def test_a_faulty_setting_is_named_with_its_line(save, text, expected, line_end):
    assert complaint(save(text.replace("\n", line_end))).startswith(expected)


@pytest.mark.parametrize(
    ("content", "line", "cure"),
    [
        ("[agent]\nchat = False\n", 2, "true or false"),
        ("[agent]\nprompt = \u201cHello\u201d\n", 2, "straight quotes"),
        ("[agent]\nchat\xa0= true\n", 2, "invisible character"),
        ("[agent]\n[voice]\n[agent]\n", 3, "once"),
        ('[voice]\nmodel = "C:\\voices"\n', 2, "backslash"),
        ('[agent]\nprompt = """\nHello\n', 3, "left open"),
        ("```toml\n[agent]\n```\n", 1, "backticks"),
        ("[agent]\rchat = true\r", 1, "line ends"),
        pytest.param("a = " + "[" * 5000, 1, "bracket", id="deep"),
    ],
)
def test_a_file_that_is_not_toml_gets_a_cure(save, content, line, cure):
    message = complaint(save(content))
    assert message.startswith(f"line {line}: ")
    assert cure in message


def test_absent_and_oversized_files_are_refused(save, tmp_path):
    assert "No such file" in complaint(tmp_path / "absent.toml")
    assert "not text" in complaint(save(b"PK\3\4\0\0\x81"))
    assert "Is a directory" in complaint(tmp_path)
    assert "limit of 1 MB" in complaint(save("#" * (LARGEST_MB * 1_000_000 + 1)))


class Choice(Section):
    kind: Literal["choice"]
    values: tuple[str, ...]


class Number(Section):
    kind: Literal["number"]
    most: int = 9


class Form(Section):
    slot: tuple[Annotated[Choice | Number, Field(discriminator="kind")], ...] = ()
    last: int = 0

    @model_validator(mode="after")
    def _check(self):
        if self.last < 0:
            raise ValueError("is upside down")
        if self.last:
            raise PydanticCustomError("last", "is the last", {"at": ("slot", self.last, "kind")})
        return self


class Forms(Section):
    form: tuple[Form, ...] = ()
    table: SettingsPath | None = None
    model: ModelName = ""


@pytest.mark.parametrize(
    ("head", "tail", "expected"),
    [
        ("", "valeus = ['a']", "line 8: form.slot.valeus: unknown key: did you mean 'values'?"),
        ("", "most = 1", "line 8: form.slot.most: unknown key: the keys here are kind, values"),
        ("", "", "line 6: form.slot: needs the key 'values'"),
        ("last = -1", "values = []", "line 2: form: is upside down"),
        ("last = 1", "values = []", "line 7: form.slot.kind: is the last"),
    ],
)
def test_faults_inside_arrays_of_tables(save, head, tail, expected):
    slots = "[[form.slot]]\nkind = 'number'\n[[form.slot]]\nkind = 'choice'"
    assert complaint(save(f"[[form]]\n[[form]]\n{head}\n{slots}\n{tail}"), Forms) == expected


def test_relative_paths_start_at_the_settings_file(save, tmp_path):
    read = load_table(save("table = 'menu.csv'\nmodel = 'voices/a.onnx'"), Forms)
    assert (read.table, Path(read.model)) == (tmp_path / "menu.csv", tmp_path / "voices/a.onnx")


@pytest.mark.parametrize("name", ["john", "jhon", "hf:a/b/c.gguf", "/models/a.gguf"])
def test_other_model_names_stay_as_written(save, tmp_path, name):
    (tmp_path / "john").mkdir()
    assert load_table(save(f"model = '{name}'"), Forms).model == name
