"""tui-tree mark FOLDER"""

from argparse import Namespace
from pathlib import Path

from tui_tree.classroom.folders import SEATS, TABLES, lecturers_files
from tui_tree.classroom.marking import Task, gradebook, mark_folder
from tui_tree.cli.console import tell, watching, write
from tui_tree.cli.databases import data_from
from tui_tree.cli.learning_options import choices_from, has_test_data, roles_from
from tui_tree.cli.reading_options import has_reading_options, reading_options
from tui_tree.errors import UserError
from tui_tree.reading.options import Roles
from tui_tree.reading.read import read
from tui_tree.storage.atomic import write_atomically
from tui_tree.text import counted
from tui_tree.workspace.outputs import refuse_to_replace
from tui_tree.workspace.state import begin


def run(options: Namespace) -> None:
    folder, task = Path(options.folder).expanduser(), _task_from(options)
    with watching("Marking") as progress:
        marks = mark_folder(folder, task, progress)
    if not marks:
        raise UserError(f"{folder} holds no saved trees or quiz results.")
    if options.output:
        if Path(options.output).expanduser().resolve().parent == folder.resolve() / TABLES:
            raise UserError(f"The class can read {folder / TABLES}/. Write the marks elsewhere.")
        marked = [str(folder / name) for name in (SEATS, *(mark.file for mark in marks))]
        names = {mark.data for mark in marks}
        tables = [str(path) for path in lecturers_files(folder) if path.stem in names]
        refuse_to_replace(options.output, [*filter(None, [options.data]), *marked, *tables])
        write_atomically(options.output, gradebook(marks), private=True)
    else:
        write(gradebook(marks))
    if failed := sum(mark.has_failed for mark in marks):
        tell([f"{counted(failed, 'file')} couldn't be marked. The note column says why."])
    trees = {(m.data, m.target, m.method) for m in marks if m.exercise == "tree" and m.out_of}
    if len({data for data, _, _ in trees}) < len(trees):
        tell(["Each tree was marked on its own settings. To fix them: --target and --algorithm."])


def _task_from(options: Namespace) -> Task:
    if has_test_data(options):
        raise UserError("--test-file has no bearing on marks. Leave it out.")
    if not options.data and has_reading_options(options):
        raise UserError("Options for reading a file need that file: add --data DATA.")
    with watching("Reading") as progress:
        source = data_from(options, progress) if options.data else None
        data = None if source is None else read(source, reading_options(options), progress)
    roles = roles_from(options)
    choices = {name: value for name, value in choices_from(options).items() if value is not None}
    if data:
        begin(data, roles, choices)  # The lecturer's own mistake is told once, not for each file.
    return Task(data, roles if roles != Roles() else None, choices or None, options.quiz_seed)
