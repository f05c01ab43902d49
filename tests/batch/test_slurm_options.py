"""What `--slurm` takes. None of this needs Slurm itself."""

import pytest

from sim.loading.option_values import keywords
from tests.support import refusal


@pytest.fixture
def settings():
    slurm = pytest.importorskip("sim.batch.slurm_options")
    return lambda *texts: slurm.settings_for(keywords(texts, "--slurm"))


def test_a_repeated_key_that_takes_a_list_gathers_its_values(settings):
    found = settings("job_script_prologue=one", "job_script_prologue=[two, three]", "job-script-prologue=four")
    assert found["job_script_prologue"] == ["one", "two", "three", "four"]


@pytest.mark.parametrize("texts", [("cores=2", "cores=4"), ("time=10", "walltime=20"), ("cores=[2]",)])
def test_any_other_takes_one_value(settings, texts):
    assert "takes one value" in refusal(settings, *texts)
