import pytest
from typer.testing import CliRunner

from desktop.cli.commands import app


@pytest.fixture
def invoke_keenly():
    def invoke_command(*arguments, typed=None):
        return CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)

    return invoke_command


@pytest.fixture
def run_keenly():
    def run_command(*arguments, data=None, code=0):
        environment = {"KEENLY_DATA": str(data)} if data else {}
        result = CliRunner().invoke(
            app, list(map(str, arguments)), env=environment, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result.stdout

    return run_command
