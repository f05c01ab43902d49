"""The forms of the questions about the scenario's own armies."""

from sim.studies.balance import study as balance_study
from sim.studies.common.tactics import can_tune
from sim.studies.compare import study as compare_study
from sim.studies.playtests import study as playtests_study
from sim.studies.run import study as run_study
from sim.studies.sweep import study as sweep_study
from sim.studies.tune import study as tune_study
from sim.web.ask import shared_fields as fields
from sim.web.ask.form import Form, NotApplicableError, option

_SCORE = "A side's score is its share of the wins, with a draw as half a win."


def run(form: Form) -> list[str]:
    words = fields.side(form, "Whose score", _SCORE)
    return ["run", form.subject.name, *words, *fields.sampling(form, run_study.DEFAULT_TRIALS)]


def compare(form: Form) -> list[str]:
    subject = form.subject
    kinds = {"values": "Values of a setting, a tactic, a stat or an army", "files": "Whole scenarios"}
    usual = "files" if subject.original in subject.other_scenarios else "values"
    if subject.other_scenarios and form.one("compare", "What to compare", kinds, default=usual) == "files":
        words, owner = _scenarios_to_compare(form), None
    else:
        first = fields.variable(form, "setting")
        words, owner = [subject.name, *fields.values_to_compare(form, first)], first.side
        meaning = "Every pair of values is played. With a setting of each side, you get each side's best choice."
        with form.rare():
            if form.switch("two", "Vary a second setting too", meaning):
                words += fields.values_to_compare(form, fields.variable(form, "second", besides=first))
    words += fields.side(form, "Better for whom", default=owner)
    return ["compare", *words, *fields.sampling(form, compare_study.DEFAULT_TRIALS, "Battles for each choice")]


def _scenarios_to_compare(form: Form) -> list[str]:
    own, others, original = form.subject.name, form.subject.other_scenarios, form.subject.original
    usual = [original, own] if original and original in others else [own, next(iter(others))]
    names = form.several("scenarios", "Scenarios", {own: own} | others, fields.FROM_THE_FIRST, usual)
    if len(names) < 2:
        form.mistakes.append("Scenarios: choose two or more.")
    return names


def sweep(form: Form) -> list[str]:
    first = fields.variable(form, "setting", only_numbers=True)
    words = fields.values_in_a_range(form, first, has_step=True)
    if form.switch("two", "Vary a second setting too", "You get a map of the score for every pair of values."):
        second = fields.variable(form, "second", only_numbers=True, besides=first)
        words += fields.values_in_a_range(form, second, has_step=True)
    with form.rare():
        words += fields.side(form, "Whose score", _SCORE)
    return [
        "sweep",
        form.subject.name,
        *words,
        *fields.sampling(form, sweep_study.DEFAULT_TRIALS, "Battles for each value"),
    ]


def balance(form: Form) -> list[str]:
    spec, words = form.scenario.spec, []
    has_points = all(any(spec.units[u.type].points for u in spec.fielded() if u.side == side) for side in range(2))
    ways = {"points": "Give the weaker side more units", "setting": "Change one number, such as a stat or a rule"}
    if not has_points or form.one("by", "How to even it out", ways) == "setting":
        words += fields.values_in_a_range(form, fields.variable(form, "setting", only_numbers=True), has_step=False)
    with form.rare():
        words += fields.side(form, "Whose score", _SCORE)
        words += fields.number(form, "target", "Score wanted", "Such as 40%. Left empty, it is 50%: an even battle.")
    return [
        "balance",
        form.subject.name,
        *words,
        *fields.sampling(form, balance_study.DEFAULT_TRIALS, "Battles at a time"),
    ]


def tune(form: Form) -> list[str]:
    sides = {f"side:{name}": name for index, name in enumerate(form.scenario.sides) if can_tune(form.scenario, index)}
    if not sides:
        raise NotApplicableError("Neither side has tactics to choose from, and a player that follows them.")
    meaning = "With both, each side replies to the other, and you learn whether the same side stays ahead."
    chosen = form.one("whose", "Whose tactics", sides | {"both": "Both sides"}, meaning)
    words = option("side", sides[chosen]) if chosen in sides else ["--both"]
    usual = tune_study.DEFAULT_TRIALS if chosen in sides else tune_study.DEFAULT_TRIALS_FOR_BOTH
    return ["tune", form.subject.name, *words, *fields.sampling(form, usual, "Battles in each round")]


def replay(form: Form) -> list[str]:
    meaning = "Each number is another battle, and the same number is always the same battle."
    return [
        "replay",
        form.subject.name,
        *fields.number(form, "trial", "Battle number", meaning, "0"),
        *fields.seed(form),
    ]


def advise(form: Form) -> list[str]:
    places = {"set_up": "The position as it is set up", "step": "A step of a battle that I watched"}
    words = []
    if form.one("at", "Position", places) == "step":
        words += fields.number(form, "trial", "Battle number", "As you gave it in Watch a battle.", "0")
        words += fields.number(form, "step", "Step", "The advice is for the decision that led to this step.", "1")
    else:
        form.amend(
            meaning=f"It is turn {form.scenario.spec.rules.start_turn}. What you have not given is left to chance."
        )
    form.labels |= {"--trial": "Battle number", "--step": "Step", "rules.to_move": '"To move" in Set-up'}
    sides = {"": "The side that is to move"} | {name: name for name in form.scenario.sides}
    words += option("side", form.one("side", "Advice for", sides))
    usual = "chosen by how long the battle has to go"
    return ["advise", form.subject.name, *words, *fields.sampling(form, usual, "Battles for each option")]


def playtests(form: Form) -> list[str]:
    first, second = form.scenario.sides
    shape = (
        f"A log is a sheet with a row for each game, and a column Winner that says {first}, {second} or draw. "
        f'Columns "{first} list" and "{second} list" may give the armies.'
    )
    if not (sheets := form.subject.other_sheets):
        raise NotApplicableError(f"This needs a log of games, and the folder has none. {shape}")
    likely = next((name for name in sheets if any(word in name.lower() for word in ("log", "play", "games"))), None)
    log = form.one("log", "Log of games", sheets, shape, likely)
    with form.rare():
        words = fields.side(form, "Whose score", _SCORE)
    words += fields.sampling(form, playtests_study.DEFAULT_TRIALS, "Battles for each game")
    return ["playtests", form.subject.name, log, *words]
