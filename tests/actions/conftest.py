import pytest


@pytest.fixture
def posted():
    return []


@pytest.fixture
def do():
    """Carries out the effects, and then lets the runner store whatever it had to hold."""

    def do(runner, *effects):
        for effect in effects:
            runner.carry_out(effect)
        runner.settle()
        runner.retry()
        runner.settle()

    return do
