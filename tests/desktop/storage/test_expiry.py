"""A camera reading is retained only while its date is within `keep_readings_days` days of the
current time.
"""

from datetime import UTC, datetime, timedelta

import pytest

from desktop.features.transfer.usb_drive import export_to_drive
from desktop.storage.erasure import expire_readings
from desktop.storage.erasure.retention import Retention
from desktop.sync.bundle import BUNDLE_SUFFIX, open_bundle

TODAY = datetime(2028, 3, 1, tzinfo=UTC)
RESET_CLOCK = datetime(2000, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("days", "started", "now", "is_retained"),
    [
        (30, TODAY, TODAY + timedelta(29.9), True),
        (30, TODAY, TODAY + timedelta(30.1), False),
        (30, TODAY, TODAY - timedelta(29), True),
        (30, TODAY + timedelta(4000), TODAY, False),
        (30, RESET_CLOCK, TODAY, False),
        (30, TODAY, RESET_CLOCK, True),
        (30, RESET_CLOCK, RESET_CLOCK, False),
        (0, TODAY, RESET_CLOCK, False),
        (0, TODAY, TODAY - timedelta(0.1), False),
        (10**12, TODAY, TODAY + timedelta(4000), True),
    ],
)
def test_expiry_and_bundles_apply_the_same_retention_rule(
    create_store_machine, tmp_path, days, started, now, is_retained
):
    source = create_store_machine()
    source.now = started
    source.log_lesson(learner := source.create_learner(), reading=0.25)
    source.log_lesson(learner)
    retention, usb_path = Retention(days, now), tmp_path / f"own{BUNDLE_SUFFIX}"
    export_to_drive(source.store, learner, usb_path, retention=retention)
    paths = [source.save_bundle(retention=retention), usb_path]
    expire_readings(source.store, days, now)
    assert source.count_rows("readings") == (2 if is_retained else 0)
    assert source.count_rows("beliefs") == (12 if is_retained else 6)
    for path in paths:
        with open_bundle(path) as saved:
            for table in ("events", "readings", "beliefs", "estimates"):
                sql = f"SELECT * FROM {table}"
                assert saved.fetch_rows(sql) == source.store.fetch_rows(sql)
