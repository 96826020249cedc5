"""Simulates two hosts for test_markers.py, as network namespaces joined by a veth pair.

With the arguments `send STUDY`, it publishes the study's Lab Streaming Layer marker stream on one
host, and prints whether a recorder on each host could reach the stream.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

SENDER_ADDRESS, RECORDER_ADDRESS = "10.0.0.1", "10.0.0.2"
COMMAND = [sys.executable, "-m", "tests.desktop.features.study.marker_hosts"]
# `RESOLVE_TIMEOUT_SECONDS` (1.5) must be long enough to discover a marker stream that is reachable,
# so that a timeout shows that the stream is unreachable.
RESOLVE_TIMEOUT_SECONDS = 1.5


def run_ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True)


def configure_host(interface, address):
    run_ip("link set lo up")
    run_ip(f"address add {address}/24 dev {interface}")
    run_ip(f"link set {interface} up")
    run_ip(f"route add default dev {interface}")


def send_markers(study_path):
    from desktop.features.study.design import read_study
    from desktop.features.study.markers import MarkerStream
    from keenly_common.errors import UserError
    from resources.library import Library

    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a namespace of its own"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["unshare", "--net", *COMMAND, "remote"], **pipes) as remote:
        remote.stdout.readline()
        run_ip(f"link add sender type veth peer name recorder netns {remote.pid}")
        configure_host("sender", SENDER_ADDRESS)
        scope = read_study(Path(study_path), Library(Path(study_path).parent)).marker_scope
        markers = MarkerStream(scope)
        local = json.loads(subprocess.check_output([*COMMAND, "local"]))
        results = json.loads(remote.communicate(f"{local['port']}\n")[0])
    try:
        MarkerStream("machine" if scope == "network" else "network")
    except UserError as error:
        results["scope_change_error"] = str(error)
    return results | {"local": local["opened"], "loopback_only": markers.is_loopback_only}


def record_locally():
    from xml.etree import ElementTree

    import pylsl

    (stream,) = pylsl.resolve_byprop("name", "Keenly", timeout=60)
    inlet = pylsl.StreamInlet(stream)
    inlet.open_stream(timeout=60)
    inlet.time_correction(timeout=60)
    port = ElementTree.fromstring(stream.as_xml()).findtext("v4data_port")
    return {"opened": True, "port": port}


def record_remotely():
    print("ready", flush=True)
    port = int(input())
    configure_host("recorder", RECORDER_ADDRESS)
    with socket.socket() as connection:
        connection.settimeout(60)
        connected = connection.connect_ex((SENDER_ADDRESS, port)) == 0
    searches = {
        name: subprocess.Popen([*COMMAND, "search", peers], stdout=subprocess.PIPE)
        for name, peers in {"discovered": "", "found_by_address": SENDER_ADDRESS}.items()
    }
    results = {name: json.loads(search.communicate()[0]) for name, search in searches.items()}
    return results | {"connected": connected}


def search_for_stream(known_peers):
    import pylsl

    config = Path(os.environ["LSLAPICFG"]).read_text()
    pylsl.set_config_content(f"{config}KnownPeers = {{{known_peers}}}\n")
    return bool(pylsl.resolve_byprop("name", "Keenly", timeout=RESOLVE_TIMEOUT_SECONDS))


if __name__ == "__main__":
    roles = {
        "send": send_markers,
        "local": record_locally,
        "remote": record_remotely,
        "search": search_for_stream,
    }
    print(json.dumps(roles[sys.argv[1]](*sys.argv[2:])))
