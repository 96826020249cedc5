import os
import stat

import pytest

from keenly_common.files import flush_on_progress, write_atomically


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot flush a folder")
def test_file_is_flushed_before_rename_and_directory_after(tmp_path, monkeypatch):
    path, flushed, fsync = tmp_path / "records", [], os.fsync

    def record_fsync(file):
        flushed.append((stat.S_ISDIR(os.fstat(file).st_mode), path.exists()))
        fsync(file)

    monkeypatch.setattr(os, "fsync", record_fsync)
    with write_atomically(path) as partial:
        partial.write_text("answers")
    assert flushed == [(False, False), (True, True)] and path.read_text() == "answers"


def test_progress_callback_flushes_periodically(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(
        os, "fsync", lambda file: calls.append(f"{os.fstat(file).st_size >> 20} MB")
    )
    with (tmp_path / "records").open("wb") as file:
        progress = flush_on_progress(file, calls.append)
        for count in range(1, 5):
            file.write(bytes(1 << 20))
            progress(count / 4)
    assert calls == [0.25, "2 MB", 0.5, 0.75, "4 MB", 1]
