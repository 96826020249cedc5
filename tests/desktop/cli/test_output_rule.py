"""No command overwrites a store, one of its input files or a file that Keenly did not write, and
none replaces existing data with an empty result.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
from joblib import parallel_config
from PIL import Image
from typer.testing import CliRunner

from desktop.cli.commands import app
from desktop.export.registry import EXPORTERS
from keenly_common.outputs import EmptyOutputError, ProtectedFileError
from teacher import StudentModel
from tests.support.machines import Machine
from tests.support.paths import CHECKOUT

# `INPUTS` maps each command to the names of its read-only path parameters.
INPUTS = {
    "": {"model", "policy", "study"},
    "import": {"file"},
    "merge": {"paths"},
    "sense": {"source", "model"},
    "study": {"file", "model", "policy"},
    "simulate": {"model_file", "policy_file", "clone"},
    "train": {"model_file"},
    "fit": {"trials"},
    "predict": {"trials", "model_file"},
    "lab class-list": {"file"},
}
# `WRITERS` maps each (command, output path parameter) pair to the command lines that test it. Every
# output path is inside the directory `out`.
WRITERS = {
    ("export", "directory"): [f"export out --format {layout}" for layout in EXPORTERS],
    ("report", "output"): ["report -o out/page.html"],
    ("fit", "output"): ["fit -o out/model.json"],
    ("predict", "output"): ["predict STORE -o out/predictions.csv"],
    ("train", "output"): ["train --rounds 1 --lessons 1 -o out/policy.json"],
    ("simulate", "output"): ["simulate --students 2 --words 2 --teacher flashcards -o out"],
    ("sense", "output"): ["sense video.gif -o out/readings.csv --plot out/plot.png"],
    ("sense", "plot"): [],
    ("study", "example"): ["study --example out/study.toml"],
    ("lab save-class-list", "file"): ["lab save-class-list out/class.csv"],
}
COMMAND_LINES = [line for lines in WRITERS.values() for line in lines]
STORE_READERS = ("export", "report", "predict", "lab")
# `LEGACY_OUTPUTS` is an archive of the files that Keenly 0.1 wrote for each of `COMMAND_LINES`, in
# directories named by `get_case_name`.
LEGACY_OUTPUTS = Path(__file__).with_name("legacy_outputs.zip")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and /dev/stdout")


@pytest.fixture
def store_path(data_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    machine = Machine(data_directory)
    for name in "AB":
        learner = machine.create_learner(name)
        for _ in range(3):
            machine.log_lesson(learner)
    machine.store.close()
    frames = [Image.new("L", (64, 64), shade) for shade in (90, 120, 150)]
    frames[0].save("video.gif", save_all=True, append_images=frames[1:], duration=100)
    # Stub `fit_rounds`, because a real model fit takes ten seconds even with few trials.
    fitted = StudentModel(teach_seconds=9.0)
    monkeypatch.setattr("teacher.fitting.estimate.fit_rounds", lambda _: [fitted])
    with parallel_config(backend="sequential"):
        yield machine.store.path


def run_command(line):
    store = str(Path(os.environ["KEENLY_DATA"], "keenly.db"))
    arguments = [store if word == "STORE" else word for word in line.split()]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def read_outputs():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def get_case_name(line):
    return line.split()[-1] if line.startswith("export") else line.split()[0]


def mentions_path(annotation):
    return annotation is Path or any(map(mentions_path, get_args(annotation)))


def find_path_parameters(group, prefix=""):
    commands = {
        prefix + (command.name or command.callback.__name__.replace("_", "-")): command
        for command in group.registered_commands
    }
    if group.registered_callback:
        commands[prefix.strip()] = group.registered_callback
    for name, command in commands.items():
        for parameter, annotation in get_type_hints(command.callback).items():
            if mentions_path(annotation):
                yield name, parameter
    for subgroup in group.registered_groups:
        yield from find_path_parameters(subgroup.typer_instance, f"{prefix}{subgroup.name} ")


def test_every_path_parameter_is_a_declared_input_or_a_tested_output():
    inputs = {(command, name) for command, names in INPUTS.items() for name in names}
    assert set(find_path_parameters(app)) == inputs | set(WRITERS)


@pytest.mark.parametrize("line", COMMAND_LINES, ids=get_case_name)
def test_command_follows_the_output_rule(line, store_path, tmp_path, monkeypatch):
    with zipfile.ZipFile(LEGACY_OUTPUTS) as archive:
        archive.extractall("legacy")
    if (legacy := Path("legacy", get_case_name(line))).exists():
        legacy.rename("out")
    run_command(line)
    run_command(line)
    outputs = read_outputs()
    assert outputs and not list(Path("out").rglob(".*"))

    def raise_assertion(*_, **__):
        raise AssertionError("The work began before the check.")

    with monkeypatch.context() as patch:
        patch.setattr("desktop.cli.terminal.show_progress_bar", raise_assertion)
        patch.setattr("desktop.cli.sense.show_progress_bar", raise_assertion)
        patch.setattr("desktop.cli.report.show_progress_bar", raise_assertion)
        patch.setattr("desktop.export.registry.Exporter.write_files", raise_assertion)
        for path, output in outputs.items():
            for content in (b"Name,Class\nAna,5B\n", b"\xff\x00", store_path.read_bytes()):
                path.write_bytes(content)
                with pytest.raises(ProtectedFileError) as raised:
                    run_command(line)
                assert raised.value.path == path
                assert read_outputs() == outputs | {path: content}
            path.write_bytes(output)

    if line.startswith(STORE_READERS):
        monkeypatch.setenv("KEENLY_DATA", str(tmp_path / "mistyped"))
        with pytest.raises((EmptyOutputError, FileNotFoundError)):
            run_command(line)
        assert read_outputs() == outputs
        Machine(tmp_path / "mistyped").store.close()
        with pytest.raises(EmptyOutputError):
            run_command(line)
        assert read_outputs() == outputs
        shutil.rmtree("out")
        run_command(line)
        run_command(line)


KILLED_EXPORT = """
import os, signal, sys
from pathlib import Path
from desktop.export.registry import export_records
from desktop.export.query import ExportFilter
from desktop.storage.store import Store
def kill(fraction):
    if fraction > 0.96:
        os.kill(os.getpid(), signal.SIGKILL)
export_records(Store(Path(sys.argv[1])), Path("out"), "xlsx", ExportFilter(names=True), kill)
"""


@posix_only
def test_killed_export_leaves_private_files_that_the_next_run_removes(store_path, tmp_path):
    (system_directory := tmp_path / "system").mkdir()
    environment = os.environ | {"TMPDIR": str(system_directory), "PYTHONPATH": str(CHECKOUT)}
    killed = subprocess.run([sys.executable, "-c", KILLED_EXPORT, store_path], env=environment)
    assert killed.returncode == -9 and not list(system_directory.iterdir())
    (leftover,) = Path("out").iterdir()
    assert leftover.stat().st_mode & 0o777 == 0o700 and len(read_outputs()) > 1
    run_command("export out --format trials")
    assert list(Path("out").iterdir()) == [Path("out/trials.csv")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_users_trials_with_the_same_header_are_kept(store_path, newline):
    header = "learner,session,time,word,action,choices,feedback,correct,seconds"
    Path("trials.csv").write_text(f"{header}\nLucy,1,0.5,cat,ask,4,1,1,2.0\n", newline=newline)
    with pytest.raises(ProtectedFileError):
        run_command("export . --format trials")


def test_participants_file_with_a_users_column_is_kept(store_path):
    run_command("export out --format bids")
    path = Path("out/participants.tsv")
    path.write_text(path.read_text().replace("\n", "\tage\n"))
    with pytest.raises(ProtectedFileError):
        run_command("export out --format bids")


def test_sessions_without_answers_do_not_replace_trials(store_path, tmp_path, monkeypatch):
    run_command("export out --format trials")
    machine = Machine(tmp_path / "other")
    machine.begin_session(machine.create_learner())
    machine.store.close()
    monkeypatch.setenv("KEENLY_DATA", str(machine.directory))
    with pytest.raises(EmptyOutputError):
        run_command("export out --format trials")


@posix_only
@pytest.mark.parametrize("create_link", [Path.symlink_to, Path.hardlink_to])
def test_links_to_a_store_or_an_input_are_rejected(store_path, create_link):
    run_command("predict STORE -o input.csv")
    for name, target, message in (("a", store_path, "database"), ("b", "input.csv", "is read by")):
        create_link(Path(name), target)
        with pytest.raises(ProtectedFileError, match=message):
            run_command(f"predict input.csv -o {name}")


@pytest.mark.parametrize("name", ["keenly.db", "keenly.db-journal", "keenly.lock"])
def test_names_of_store_files_are_reserved(store_path, name):
    with pytest.raises(ProtectedFileError):
        run_command(f"fit -o {name}")


@posix_only
def test_symbolic_link_to_an_earlier_output_is_followed(store_path):
    StudentModel().save("model.json")
    Path("link.json").symlink_to("model.json")
    run_command("fit -o link.json")
    assert Path("link.json").is_symlink() and StudentModel.load("model.json") != StudentModel()


@posix_only
def test_standard_output_gets_only_data_and_is_not_truncated(store_path):
    run_command("predict STORE -o expected.csv")
    Path("log").write_text("earlier\n")
    command = [sys.executable, "-m", "desktop.cli", "predict", store_path, "-o", "/dev/stdout"]
    with Path("log").open("a") as log:
        subprocess.run(
            command,
            stdout=log,
            check=True,
            env=os.environ | {"LOKY_MAX_CPU_COUNT": "1", "PYTHONPATH": str(CHECKOUT)},
        )
    assert Path("log").read_text() == "earlier\n" + Path("expected.csv").read_text()
