"""tui-tree quiz DATA: take a quiz, set it for a served class, or write worksheets."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from tui_tree.classroom.folders import CLASS_QUIZ, TABLES
from tui_tree.classroom.questions import MOST_QUESTIONS, USUAL_QUESTIONS, Question, make_questions
from tui_tree.classroom.results import Attempt, Setup, save_attempt
from tui_tree.classroom.sharing import shared_data
from tui_tree.classroom.sitting import Sitting
from tui_tree.classroom.worksheets import MOST_ROWS, MOST_STUDENTS, worksheets, write_worksheets
from tui_tree.cli.console import watching, workspace_from, write
from tui_tree.errors import UserError
from tui_tree.text import counted
from tui_tree.workspace.state import Workspace

QUESTIONS_ON_PAPER = 5


def run(options: Namespace) -> None:
    limits = {"questions": MOST_QUESTIONS, "students": MOST_STUDENTS, "rows": MOST_ROWS}
    for name, most in limits.items():
        if (number := getattr(options, name)) is not None and not 1 <= number <= most:
            raise UserError(f"--{name} must be from 1 to {most:,}, not {number}.")
    if not options.worksheets and (options.students or options.rows):
        raise UserError("--students and --rows are for worksheets. Add --worksheets FOLDER.")
    if options.gaps == "fractions":
        raise UserError("Questions send a gap down one branch, so they take no --gaps fractions.")
    if options.plain and not (options.set or options.worksheets):
        _take_plainly(options)
        return
    workspace = workspace_from(options)
    if options.worksheets:
        _write_worksheets(workspace, options)
        return
    setup = Setup.of(workspace, workspace.settings.seed, options.questions or USUAL_QUESTIONS)
    with watching("Writing the questions") as progress:
        questions = make_questions(workspace.train, setup.settings, setup.questions, progress)
    if options.set:
        _set(setup, questions, Path(options.set).expanduser())
    else:
        _take(setup, questions, options)


def _write_worksheets(workspace: Workspace, options: Namespace) -> None:
    folder, students = Path(options.worksheets).expanduser(), options.students or 1
    with watching("Writing") as progress:
        questions = options.questions or QUESTIONS_ON_PAPER
        sheets = list(worksheets(workspace, students, questions, options.rows, progress))
    write_worksheets(sheets, folder)
    write(f"Wrote {counted(students, 'worksheet')} in {folder}. Only you can read the keys.\n")


def _set(setup: Setup, questions: list[Question], folder: Path) -> None:
    if not folder.is_dir():
        raise UserError(f"There is no folder '{folder}'. Name the one that you serve.")
    if setup.source.database:
        raise UserError(
            f"The seats can't open a database. Save its rows as a CSV file in {folder / TABLES}/, "
            "and set the quiz on that."
        )
    if not shared_data(setup.source, folder):
        raise UserError(
            f"The seats can't reach that data. They read only the tables in {folder / TABLES}/: "
            "if the class may see all of it, put it there first."
        )
    save_attempt(Attempt(setup), folder / CLASS_QUIZ)
    write(
        f"Set {counted(len(questions), 'question')} on {setup.source.name}, with seed "
        f"{setup.settings.seed}. Students press Q to start.\n"
    )


def _sitting(setup: Setup, questions: list[Question], options: Namespace) -> Sitting:
    from tui_tree.classroom.actions import own_name, own_results_folder

    folder = Path(options.results).expanduser() if options.results else own_results_folder()
    return Sitting(setup, questions, folder, options.student or own_name())


def _take_plainly(options: Namespace) -> None:
    from tui_tree.classroom.plain.quiz import take_quiz
    from tui_tree.classroom.plain.talk import Ended, Talk
    from tui_tree.cli.plain import unwatched_workspace

    workspace = unwatched_workspace(options)
    setup = Setup.of(workspace, workspace.settings.seed, options.questions or USUAL_QUESTIONS)
    questions = make_questions(workspace.train, setup.settings, setup.questions)
    with suppress(Ended):
        take_quiz(Talk(), _sitting(setup, questions, options))


def _take(setup: Setup, questions: list[Question], options: Namespace) -> None:
    # Worksheets need none of the screen, which is slow to load.
    from tui_tree.classroom.actions import LEARN
    from tui_tree.classroom.quiz import Quiz
    from tui_tree.ui.actions import Action
    from tui_tree.ui.app import ExplorerApp
    from tui_tree.ui.commands.opening import Start
    from tui_tree.ui.running import run as run_in_terminal

    quiz = _sitting(setup, questions, options)
    # No data is opened behind the quiz, so leaving it ends the program.
    action = Action("quiz", (), LEARN, "", Quiz(quiz).open)
    run_in_terminal(ExplorerApp(Start(then="quiz"), more_actions=[action], light=options.light))
    marks = quiz.marks
    if len(marks) == len(questions):
        write(f"You got {sum(marks)} of {len(questions)} right. {quiz.closing_text()}\n")
    else:
        advice = "Run the same command to carry on." if quiz.is_saved else quiz.closing_text()
        write(f"You have answered {len(marks)} of {len(questions)}. {advice}\n")
