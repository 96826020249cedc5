import numpy as np
import pytest

from teacher.simulation.students.learning_models import LEARNING_MODELS


@pytest.mark.parametrize("model_class", LEARNING_MODELS)
def test_learning_model_updates_only_presented_word(model_class):
    learning_model = model_class(np.ones(2), 4, np.random.default_rng(0))
    for now in range(0, 300, 30):
        learning_model.apply_exposure(1, np.eye(4)[1], now, 1, recalled=False)
    unseen, seen = learning_model.compute_meanings(slice(None), 275)
    assert unseen == pytest.approx(0.25)
    assert seen[1] > 0.9
