"""tui-tree grow DATA"""

from argparse import Namespace

from tui_tree.cli.console import tell, text_width, watching, workspace_from, write
from tui_tree.cli.databases import test_from
from tui_tree.cli.learning_options import has_test_data
from tui_tree.describing.chosen import chosen_text, found_text, method_text
from tui_tree.describing.outline import outline_text
from tui_tree.describing.reasons import impure_text
from tui_tree.describing.stops import stopped_text
from tui_tree.drawing.lines import Line, plain, wrapped
from tui_tree.engine.evaluate import pooled
from tui_tree.engine.learn import cross_validate
from tui_tree.engine.stopping import leaf_stops
from tui_tree.errors import UserError
from tui_tree.language.shape import shape_lines
from tui_tree.storage.saved import model_text, save_model
from tui_tree.views.importance.text import importance_lines
from tui_tree.views.results.arithmetic import notes_on_test, own_results
from tui_tree.views.results.text import (
    CROSS_VALIDATION,
    folds_text,
    results_lines,
    tree_size,
)
from tui_tree.workspace.edits import grown
from tui_tree.workspace.outputs import refuse_to_replace
from tui_tree.workspace.state import Workspace
from tui_tree.workspace.testing import with_test_file


def run(options: Namespace) -> None:
    if options.output:
        refuse_to_replace(options.output, filter(None, [options.data, options.test_file]))
    workspace = grown_from(options)
    if options.output == "-":
        write(model_text(workspace.model))
        return
    # The file comes first, as a reader such as `head` may not wait for all the text.
    if options.output:
        save_model(workspace.model, options.output)
    tree = workspace.tree
    write(heading_text(workspace))
    write(paragraph(chosen_text(workspace.settings, workspace.train, workspace.sample_text)))
    write(paragraph(found_text(workspace.settings, workspace.is_proven, workspace.sample_text)))
    write("Each node has its training rows, and what it predicts from them.\n\n")
    empty = workspace.empty_branches if options.empty_branches else None
    write(outline_text(tree, None, workspace.test_fit, workspace.test_word, empty))
    with watching("Looking at the leaves") as progress:
        stops = leaf_stops(workspace.train, tree, workspace.settings, progress)
    if stops:
        write("\n" + paragraph(impure_text(stops, workspace.settings)))
    write(plain(importance_lines(tree, workspace.settings.criterion, text_width())))
    write(plain([[], *_results(workspace, options.cross_validate)]))


def grown_from(options: Namespace) -> Workspace:
    if (options.test or options.test_where) and has_test_data(options):
        raise UserError("Either hold out rows or use --test-file, but not both.")
    workspace = _with_test(workspace_from(options), options)
    with watching("Growing") as progress:
        return grown(workspace, progress=progress)


def heading_text(workspace: Workspace) -> str:
    tree = workspace.tree
    about = [workspace.reading.name, f"target {tree.target}", method_text(workspace.settings)]
    shape = shape_lines(workspace.reading.shape, [tree.target, *tree.columns])
    return plain([[(text, "")] for text in (" · ".join([*about, tree_size(tree)]), *shape)])


def _no_test_text(workspace: Workspace) -> str:
    figures = "Training and validation figures" if workspace.validation else "Training figures"
    return f"{figures} flatter a tree. For a fair test, add --test 0.3 or --cross-validate."


def paragraph(text: str) -> str:
    return plain(wrapped(text, min(text_width(), 100))) if text else ""


def _with_test(workspace: Workspace, options: Namespace) -> Workspace:
    if not has_test_data(options):
        return workspace
    with watching("Reading the test file") as progress:
        workspace = with_test_file(workspace, test_from(options, progress), progress)
    reading, test = workspace.test_reading, workspace.test
    assert reading and test
    tell(f"In the test file, {note.text}" for note in reading.notes)
    tell(notes_on_test(workspace.model, reading, test))
    if workspace.is_test_seen:
        tell([f"{reading.name} holds rows of the training data, so its figure flatters."])
    return workspace


def _results(workspace: Workspace, with_folds: bool) -> list[Line]:
    tree, settings, width = workspace.tree, workspace.settings, text_width()
    results = own_results(workspace)
    detailed = list(results)[-1]
    if workspace.test and (stopped := results[detailed].stopped_early):
        tell([stopped_text(stopped, f"{workspace.test_word} row")])
    remark = "" if workspace.test else _no_test_text(workspace)
    if with_folds:
        with watching("Cross-validating") as progress:
            folds = cross_validate(workspace.parts.learning, settings, progress)
        remark = folds_text(tree, settings, folds, workspace.sample_text)
        if folds:
            results[CROSS_VALIDATION] = pooled(folds)
            detailed = detailed if workspace.test else CROSS_VALIDATION
    lines = results_lines(tree, results, detailed, (workspace.test or tree).classes, width)
    return [*lines, [], *wrapped(remark, min(width, 100))] if remark else lines
