"""The order of interleaved sessions is preserved when a learner's assignment submission file is
merged, in any sequence of merges.
"""

from itertools import permutations

from desktop.sync.merge import merge_files
from tests.desktop.export.test_resumed_sessions import read_durations


def test_a_resumed_session_follows_the_sessions_started_before_its_resume(create_store_machine):
    source = create_store_machine()
    learner = source.create_learner()
    source.log_event(first := source.begin_session(learner), "ask", correct=True, seconds=2)
    paths = [source.save_submission(learner)]
    source.advance_clock(hours=1)
    source.log_event(source.begin_session(learner), "ask", correct=True, seconds=4)
    source.log_event(first, "resume", step=None, detail={"latest_number": 2})
    paths.append(source.save_bundle())
    source.log_event(first, "ask", correct=True, seconds=6)
    paths.append(source.save_submission(learner))

    for order in [paths[-1:], *permutations(paths)]:
        instructor = create_store_machine()
        assert not merge_files(instructor.store, order).errors
        assert read_durations(instructor.store.path) == [1, 2, 3]
        sql = "SELECT step, detail FROM events WHERE kind = 'resume'"
        assert instructor.store.fetch_rows(sql) == [(None, '{"latest_number": 2}')]
        expected_contents = instructor.dump_tables()
        merge_files(instructor.store, order)
        assert instructor.dump_tables() == expected_contents
