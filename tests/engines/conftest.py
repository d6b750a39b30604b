import pytest

from appliance.engines.stt.opening import open_recognizer
from appliance.settings import Settings


@pytest.fixture(scope="module")
def moonshine():
    return open_recognizer(Settings())
