import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from desktop.features.study.markers import MarkerStream
from keenly_common.errors import UserError
from tests.support.paths import CHECKOUT
from tests.support.study_files import format_arm

UNSHARE_COMMAND = ["unshare", "--user", "--map-root-user", "--net"]


@pytest.fixture
def run_isolated(tmp_path):
    """Return a function that runs a Python module in a new network namespace, with a custom Lab
    Streaming Layer configuration file.
    """
    if not find_spec("pylsl"):
        pytest.skip("pylsl is not installed")
    if not (shutil.which("unshare") and shutil.which("ip")) or subprocess.call(
        [*UNSHARE_COMMAND, "true"]
    ):
        pytest.skip("there is no way to make a network namespace here")
    (config_path := tmp_path / "lsl_api.cfg").write_text("; Room 4\n[lab]\nSessionID = room4\n")

    def run_module(module, *arguments):
        process = subprocess.run(
            [
                *UNSHARE_COMMAND,
                sys.executable,
                "-m",
                f"tests.desktop.features.study.{module}",
                *arguments,
            ],
            cwd=CHECKOUT,
            env=os.environ | {"LSLAPICFG": str(config_path)},
            capture_output=True,
            text=True,
        )
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    return run_module


@pytest.mark.parametrize(("setting", "is_open"), [("true", True), ('"machine"', False)])
def test_only_the_network_scope_reaches_another_host(
    write_study_file, run_isolated, setting, is_open
):
    results = run_isolated("marker_hosts", "send", write_study_file(f"markers = {setting}"))
    assert "open it again" in results.pop("scope_change_error")
    assert results == {
        "local": True,
        "discovered": is_open,
        "found_by_address": is_open,
        "connected": is_open,
        "loopback_only": not is_open,
    }


def test_marker_scope_is_excluded_from_fingerprint(create_study):
    studies = [create_study(f"markers = {value}") for value in ("true", '"Network"', '"machine"')]
    assert [study.marker_scope for study in studies] == ["network", "network", "machine"]
    assert {study.fingerprint for study in studies} == {"81714772b8f3"}
    with pytest.raises(UserError, match="line 6"):
        create_study('markers = "local"')


def test_inlet_receives_every_screen_and_response_with_lsl_timestamps(
    write_study_file, run_isolated
):
    study = write_study_file('markers = "machine"\ngoal = "spell"', format_arm("flashcards"))
    markers, events, (start_time, end_time), consumer_states, stream_type = run_isolated(
        "recording", study
    )
    steps = [event for event in events if event["kind"] in ("teach", "ask", "test")]

    assert (stream_type, consumer_states) == ("Markers", [False, True])
    shown = [
        (marker["event"], marker["step"])
        for marker in markers
        if marker["event"] in ("teach", "ask", "test")
    ]
    assert shown == [(event["kind"], event["step"]) for event in steps]
    responses = [
        (marker["sequence"], marker["correct"])
        for marker in markers
        if marker["event"] == "response"
    ]
    assert responses == [(event["sequence"], event["correct"]) for event in steps]
    times = [start_time, *(marker["time"] for marker in markers), end_time]
    assert times == sorted(times)
    assert {(marker["session"], marker["participant"]) for marker in markers} == {
        (steps[0]["sitting"], "4")
    }
    assert not {"typed", "engagement"} & set().union(*markers)


def test_missing_pylsl_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pylsl", None)
    with pytest.raises(ValueError, match=r"keenly\[markers\]"):
        MarkerStream("machine")
