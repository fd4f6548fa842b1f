"""Views and commands load when first used, which keeps the start quick."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_tree.ui.app import ExplorerApp
    from tui_tree.ui.commands.opening import Start
    from tui_tree.ui.widgets.pane import View


def diagram() -> type[View]:
    from tui_tree.views.diagram.widget import DiagramView

    return DiagramView


def working() -> type[View]:
    from tui_tree.views.working.widget import WorkingView

    return WorkingView


def entropy_chart() -> type[View]:
    from tui_tree.views.entropy_chart.widget import EntropyView

    return EntropyView


def impurity_curves() -> type[View]:
    from tui_tree.views.impurity_curves.widget import ImpurityView

    return ImpurityView


def threshold_curve() -> type[View]:
    from tui_tree.views.threshold_curve.widget import ThresholdView

    return ThresholdView


def partition_map() -> type[View]:
    from tui_tree.views.partition_map.widget import PartitionView

    return PartitionView


def compare() -> type[View]:
    from tui_tree.views.compare.widget import CompareView

    return CompareView


def lookahead() -> type[View]:
    from tui_tree.views.lookahead.widget import LookaheadView

    return LookaheadView


def pairs() -> type[View]:
    from tui_tree.views.pairs.widget import PairsView

    return PairsView


def significance() -> type[View]:
    from tui_tree.views.significance.widget import SignificanceView

    return SignificanceView


def results() -> type[View]:
    from tui_tree.views.results.widget import ResultsView

    return ResultsView


def pruning() -> type[View]:
    from tui_tree.views.pruning.widget import PruningView

    return PruningView


def pruning_steps() -> type[View]:
    from tui_tree.views.pruning.widget import PruningStepsView

    return PruningStepsView


def curves() -> type[View]:
    from tui_tree.views.curves.widget import CurvesView

    return CurvesView


def importance() -> type[View]:
    from tui_tree.views.importance.widget import ImportanceView

    return ImportanceView


def forest() -> type[View]:
    from tui_tree.views.forest.widget import ForestView

    return ForestView


def segments() -> type[View]:
    from tui_tree.views.segments.widget import SegmentsView

    return SegmentsView


def prediction() -> type[View]:
    from tui_tree.views.prediction.widget import PredictionView

    return PredictionView


def drift() -> type[View]:
    from tui_tree.views.drift.widget import DriftView

    return DriftView


def columns() -> type[View]:
    from tui_tree.views.columns.widget import ColumnsView

    return ColumnsView


def pin(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import comparing

    comparing.compare(app)


def predict(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import predicting

    predicting.predict(app)


def lay_over(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import predicting

    predicting.lay_over(app)


def save_tree(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import writing

    writing.save_tree(app)


def export(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import writing

    writing.export(app)


def filter_rows(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import shaping

    shaping.filter_rows(app)


def derive(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import shaping

    shaping.derive(app)


def type_table(app: ExplorerApp, start: Start, back: Callable[[], None]) -> None:
    from tui_tree.ui.commands import typed_tables

    typed_tables.type_table(app, start, back)


def edit_table(app: ExplorerApp) -> None:
    from tui_tree.ui.commands import typed_tables

    typed_tables.edit_table(app)
