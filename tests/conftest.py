from pathlib import Path

import pytest

# These start first, so that no core is left with a long file when the others have finished.
SLOW_FOLDERS = ("simulate", "session", "engines", "audio", "cli")


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if {"run", "room"} & set(item.fixturenames) and item.path.parent.name == "service":
            item.add_marker("live")
    rank = {name: place for place, name in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: rank.get(item.nodeid.split("/")[1], len(rank)))


@pytest.fixture(scope="session")
def shared():
    """The folder of recordings beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "audio").is_dir():
        pytest.skip(f"no recordings in {folder}")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """No test finds an installed service. Wider fixtures are set up before `_data_folder`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("APPLIANCE_ROOT", str(tmp_path_factory.mktemp("root")))
        patch.delenv("APPLIANCE_CONFIG", raising=False)
        patch.setenv("APPLIANCE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _small_board():
    """Parakeet is neither fetched nor used, unless a test's settings name it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("appliance.settings.needs.board_suits_parakeet", lambda: False)
        yield


@pytest.fixture(scope="session")
def parakeet_folder():
    from appliance.core.errors import ApplianceError
    from appliance.models import locate

    try:
        return locate("parakeet")
    except ApplianceError as error:
        pytest.skip(str(error))


@pytest.fixture(autouse=True)
def _data_folder(tmp_path_factory, monkeypatch):
    """No test touches the operator's records, or sees another test's."""
    monkeypatch.setenv("APPLIANCE_DATA", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="session")
def parse():
    """The real parser."""
    from appliance.dialogue.loading.opening import open_dialogue
    from appliance.settings import Settings

    return open_dialogue(Settings()).parse


@pytest.fixture(scope="session")
def stage():
    """The real engines, loaded once for all simulated conversations."""
    from appliance.simulate.staging import Stage

    return Stage()
