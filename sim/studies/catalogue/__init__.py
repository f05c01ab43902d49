"""`sim list`, `sim check` and `sim new`: the verbs that show or copy a scenario, and play no battles."""

from sim.studies.catalogue.check_scenario import check
from sim.studies.catalogue.list_scenarios import list_
from sim.studies.catalogue.new_file import new
from sim.studies.catalogue.result import Listing

__all__ = ["Listing", "check", "list_", "new"]
