"""Runs a lesson that sends Lab Streaming Layer markers, and prints the markers that a `StreamInlet`
received. test_markers.py runs this module in a subprocess.
"""

import json
import socket
import subprocess
import sys
from pathlib import Path

from desktop.features.study.design import read_study
from desktop.features.study.markers import STREAM_NAME, MarkerStream
from desktop.features.study.participant import Participant
from desktop.session.view_states import ResultState
from tests.support.session_driver import SessionDriver


def main():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a namespace of its own"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    import pylsl

    driver, markers = SessionDriver(), MarkerStream("machine")
    driver.store.execute("PRAGMA synchronous = OFF")
    was_recorded = markers.is_recorded
    (stream,) = pylsl.resolve_byprop("name", STREAM_NAME, timeout=60)
    inlet = pylsl.StreamInlet(stream)
    inlet.open_stream(timeout=60)

    participant = Participant(
        driver.services, read_study(Path(sys.argv[1]), driver.services.courses.library), 4
    )
    participant.record_consent()
    driver.runner = participant.start_step(participant.get_next_step())
    markers.attach_runner(driver.runner)
    start_time = pylsl.local_clock()
    driver.run_until(ResultState)
    driver.view_screen()
    end_time = pylsl.local_clock()

    received = []
    while not received or received[-1]["event"] != "end":
        (text,), time = inlet.pull_sample(timeout=60)
        received.append(json.loads(text) | {"time": time})
    consumer_states = [was_recorded, markers.is_recorded]
    print(
        json.dumps(
            [received, driver.load_events(), [start_time, end_time], consumer_states, stream.type()]
        )
    )


if __name__ == "__main__":
    main()
