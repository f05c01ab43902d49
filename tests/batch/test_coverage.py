import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sim.batch import coverage
from sim.batch.job import Goal, Shard


def trials_in(spans):
    return sorted((cell, trial) for cell, first, last in np.asarray(spans).tolist() for trial in range(first, last))


a_span = st.tuples(st.integers(0, 2), st.integers(0, 11), st.integers(1, 6)).map(lambda s: (s[0], s[1], s[1] + s[2]))


@given(st.lists(a_span, max_size=7))
def test_every_wanted_trial_is_used_or_missing_exactly_once(spans):
    stored, wanted = np.array(spans, np.int64).reshape(-1, 3), np.array([[0, 0, 12], [2, 3, 10]])
    used = stored[coverage.select(stored, wanted, 3)]
    assert trials_in([*used, *coverage.gaps(used, wanted)]) == trials_in(wanted)

    choices = (trials_in(some) for size in range(len(spans) + 1) for some in itertools.combinations(spans, size))
    fitting = (trials for trials in choices if len(set(trials) & set(trials_in(wanted))) == len(trials))
    assert len(trials_in(used)) == max(map(len, fitting))


@given(st.integers(1, 40), st.integers(1, 9), st.integers(1, 5))
def test_shards_share_out_all_the_work_evenly(cells, trials, count):
    goal, spans = Goal(cells, 1, trials, None, None), np.array([(cell, 0, trials) for cell in range(cells)])
    shares = [trials_in(coverage.for_shard(spans, Shard(number, count), goal)) for number in range(count)]
    assert sorted(itertools.chain(*shares)) == trials_in(spans)
    assert max(map(len, shares)) - min(map(len, shares)) <= max(cells, trials)
