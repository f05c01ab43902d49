"""Train a game's player, and rewrite its default weights."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from sim import games
from sim.batch.stages import Stages
from sim.errors import InputError
from sim.loading import option_values
from sim.loading.weights_files import read_files, weights_model
from sim.studies.common.options import ExecutionOptions
from sim.training import trainer
from sim.training.scenarios import require_playable_draws


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m sim.training", description=__doc__)
    parser.add_argument("game")
    parser.add_argument("-n", "--battles", default="1e7", help="how many battles of self-play; the default is 1e7")
    parser.add_argument("--start", help="a built-in set or a file to start from, in place of the default set")
    parser.add_argument("--only", nargs="+", default=[], metavar="WEIGHT", help="fit just these by self-play")
    parser.add_argument("--value-only", action="store_true", help="fit the value, and leave the heuristic as it is")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write here, and leave the default set as it is")
    parser.add_argument("--seed", default="0")
    parser.add_argument("-j", "--jobs", help="threads; the default is every core allowed")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="play on a running Dask cluster")
    parser.add_argument("--slurm", action="append", metavar="KEY=VALUE", help="start workers through Slurm")
    return parser


def train(arguments: Sequence[str]) -> None:
    options = _parser().parse_args(arguments)
    game = games.find(options.game)
    battles = option_values.whole(options.battles, "-n", 1, option_values.MAX_TRIALS)
    seed = option_values.whole(options.seed, "--seed", 0, option_values.MAX_SEED)
    execution = ExecutionOptions.read(options.jobs, options.scheduler, options.slurm, None, None, False)
    if not (model := weights_model(game)) or not model.features:
        raise InputError(f"{game.title} has no player to train: that needs weights and features")
    require_playable_draws(game)
    default_file = model.folder / f"{model.default}.toml"
    file = options.out or default_file
    if not file.parent.is_dir():
        raise InputError(f"--out: there is no folder {file.parent}")
    start = read_files(game, ("sides", "", "weights"), options.start or model.default, Path(), "--start:")
    if isinstance(start, str) and start not in model.names():
        raise InputError(f"--start: give a .toml file, or one of {', '.join(model.names())}")

    weights, methods = model.model_validate(start), {} if options.start else trainer.read_methods(default_file)
    if not options.value_only:
        with execution.workers(game.name) as workers, execution.executor(workers) as get_executor:
            stages = Stages(game.name, seed, None, get_executor)
            weights, methods[trainer.SELF_PLAY] = trainer.train_heuristic(game, stages, weights, options.only, battles)
        methods.pop(trainer.VALUE, None)
        trainer.write_weights(file, weights.model_dump(), methods)  # the long part is safe, whatever follows
        print(methods[trainer.SELF_PLAY], flush=True)
    weights, methods[trainer.VALUE] = trainer.train_value(game, weights, battles, seed)
    trainer.write_weights(file, weights.model_dump(), methods)
    print(methods[trainer.VALUE], f"Wrote {file}.", sep="\n")


if __name__ == "__main__":
    try:
        train(sys.argv[1:])
    except InputError as error:
        sys.exit(f"error: {error}")
