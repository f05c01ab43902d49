"""How Napoleon's players do against each other in the mirror scenario.

    python experiments/benchmarks/napoleon.py

`speed.py battles` has the cost of a battle.
"""

import sim

CONTESTS = [("heuristic", "heuristic", 200_000), ("heuristic", "random", 20_000), ("search", "heuristic", 2000)]

if __name__ == "__main__":
    for player, opponent, battles in CONTESTS:
        settings = {"sides.french.player": player, "sides.austrian.player": opponent}
        run = sim.run("napoleon/mirror", set=settings, trials=battles).to_dict()
        score = f"{run['score']:.1%} ({run['low']:.1%} to {run['high']:.1%})"
        print(f"{player} against {opponent}, {battles:,} battles: a score of {score}", flush=True)
