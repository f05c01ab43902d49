"""How Napoleon's players do against each other in the mirror scenario.

    python experiments/benchmarks/napoleon.py

`speed.py battles` has the cost of a battle.
"""

import sim

CONTESTS = [("heuristic", "heuristic", 200_000), ("heuristic", "random", 20_000), ("search", "heuristic", 2000)]

if __name__ == "__main__":
    for player, opponent, battles in CONTESTS:
        settings = {"sides.french.player": player, "sides.austrian.player": opponent}
        headline = str(sim.run("napoleon/mirror", set=settings, trials=battles)).splitlines()[1]
        print(f"{player} against {opponent}, {battles:,} battles: {headline}", flush=True)
