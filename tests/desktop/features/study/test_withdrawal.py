"""When a participant withdraws from a study, every machine that merges the withdrawal record erases
that participant's data.
"""

import pytest

from desktop.features.study.participant import Participant
from keenly_common.errors import UserError
from tests.desktop.features.study.test_running import enrol_participant, start_step
from tests.support.session_driver import SessionDriver


@pytest.mark.parametrize("took_lesson_here", [True, False])
def test_merge_erases_withdrawn_participant_and_blocks_number(
    session_driver, create_study, run_keenly, tmp_path, took_lesson_here
):
    study, remote = create_study(), SessionDriver(tmp_path / "room")
    with remote.services:
        if took_lesson_here:
            start_step(session_driver, enrol_participant(session_driver, study))
            session_driver.run_step()
        enrol_participant(remote, study).withdraw_consent()
    run_keenly("merge", tmp_path / "room")
    assert (session_driver.count_rows("sittings"), session_driver.count_rows("events")) == (0, 0)
    assert Participant(session_driver.services, study, 1).has_withdrawn
    with pytest.raises(UserError, match="has withdrawn"):
        enrol_participant(session_driver, study)
