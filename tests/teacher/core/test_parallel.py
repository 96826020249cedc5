import pytest

from keenly_common.errors import UserError
from teacher.core.parallel import use_cluster


def test_malformed_scheduler_address_raises_user_error():
    pytest.importorskip("distributed")
    with pytest.raises(UserError, match="not a scheduler address"), use_cluster("nope://x"):
        pass
