"""`sim list`, `sim check`, `sim new` and `sim compile`: the verbs that come before a study."""

from sim.studies.catalogue.check_scenario import check
from sim.studies.catalogue.compile_games import compile_
from sim.studies.catalogue.list_scenarios import list_
from sim.studies.catalogue.new_file import new
from sim.studies.catalogue.result import Listing

__all__ = ["Listing", "check", "compile_", "list_", "new"]
