"""The equilibrium of a matrix game."""

import numpy as np
import pytest

from sim.studies.stats.equilibrium import equilibrium


def test_the_equilibrium_of_a_known_game():
    rows, columns = equilibrium(np.array([[0.9, 0.2], [0.3, 0.6], [0.2, 0.1]]))
    assert rows == pytest.approx([0.3, 0.7, 0])
    assert columns == pytest.approx([0.4, 0.6])
