"""Every question, in the user's words."""

from collections.abc import Callable
from dataclasses import dataclass

from sim.web.ask import battle_questions, list_questions, odds_question
from sim.web.ask.form import Answers, Form
from sim.web.ask.subject import Subject


@dataclass(frozen=True)
class Question:
    ask: Callable[[Form], list[str]]
    title: str
    summary: str
    fixed_estimate: str = ""  # for a command that has no --dry-run

    @property
    def name(self) -> str:
        """That of its command."""
        return self.ask.__name__

    def form(self, subject: Subject, answers: Answers) -> Form:
        """It raises `NotApplicableError` if the question does not suit the scenario. It may read files."""
        form = Form(subject, answers)
        form.arguments = self.ask(form)
        return form


ODDS = Question(
    odds_question.odds,
    "What are the odds of this attack?",
    "The exact chances of one attack, or of every unit against every other.",
)
COMPARE = Question(
    battle_questions.compare,
    "Which of these is better?",
    "Tactics, armies, stats, rules or whole scenarios, played on the same dice.",
)
ADVISE = Question(
    battle_questions.advise,
    "What should I do here?",
    "The options of the side to move, ranked by their chance of winning.",
)
REPLAY = Question(
    battle_questions.replay,
    "Watch a battle",
    "One battle, step by step, with its turning points and each side's luck.",
    "a few seconds, or a minute if this game has not been played here before",
)
PLAYTESTS = Question(
    battle_questions.playtests,
    "Do real games agree?",
    "A log of games that people played, checked against the simulation.",
)
BY_PURPOSE = {
    "For a battle": [
        ODDS,
        Question(battle_questions.run, "Who wins?", "How often each side wins, how, when, and at what cost."),
        ADVISE,
        REPLAY,
    ],
    "To choose": [
        COMPARE,
        Question(
            battle_questions.tune, "Which tactics are best?", "A search of one side's tactics, or of both sides'."
        ),
        Question(
            list_questions.meta,
            "Which lists are best?",
            "The lists that good players will bring, and the units that nobody will take.",
        ),
    ],
    "To design": [
        Question(
            battle_questions.balance,
            "What makes it fair?",
            "The points that the weaker side needs, or the value that evens the battle.",
        ),
        Question(
            list_questions.price,
            "What should units cost?",
            "Fair points for every unit, with a sheet of the new prices to download.",
        ),
        Question(
            battle_questions.sweep,
            "How much does a number matter?",
            "How the result changes over a range of one number, or of two.",
        ),
        PLAYTESTS,
    ],
}
QUESTIONS = {question.name: question for questions in BY_PURPOSE.values() for question in questions}
