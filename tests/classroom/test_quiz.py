import asyncio
import json
import shutil

from tests.ui.screen import Screen, exploring
from tui_tree.classroom.actions import classroom_actions
from tui_tree.classroom.answers import right_answers
from tui_tree.classroom.results import best_score
from tui_tree.cli.main import main
from tui_tree.reading.bundled import BUNDLED


def seat(folder, source="golf", **options):
    return exploring(
        source, app_options={"more_actions": classroom_actions(folder, "ann")}, **options
    )


async def answer(screen, rightly=True):
    quiz = screen.app.dialog
    if rightly:
        await screen.paste(right_answers(quiz.questions[quiz.index])[0])
    return await screen.press("enter" if rightly else "tab", "enter")


async def test_nothing_shows_behind_the_quiz_and_no_key_opens_a_pane(tmp_path):
    async with seat(tmp_path) as screen:
        await screen.press("Q", "3", "enter", ":", "w", "s", "2")
        assert "question 1 of 8 · golf, seed 3" in screen.text
        assert ":ws2" in screen.text
        assert not any(word in screen.text for word in ("0.940", "0.247", "accuracy", "Tree"))
        assert "isn't a number" in await screen.press("enter")
        assert best_score(tmp_path) == (0, 8)


async def test_a_wrong_answer_opens_the_working_and_a_right_one_offers_it(tmp_path):
    async with seat(tmp_path) as screen:
        await screen.press("Q", "enter", "7", "enter")
        assert "✗ Not 7" in screen.text
        assert "entropy = −" in screen.text
        await screen.press("enter")
        await screen.type(right_answers(screen.app.dialog.questions[1])[0].replace(".", ","))
        assert "entropy = −" not in await screen.press("enter")
        assert "✓ Right" in screen.text
        assert "entropy = −" in await screen.press("w")


async def test_the_first_attempt_is_resumed_and_outlives_a_retake(tmp_path):
    async with seat(tmp_path) as screen:
        await screen.press("Q", "enter")
        await answer(screen)
        await screen.press("tab", "escape")
        assert best_score(tmp_path) == (1, 8)
        assert "question 3 of 8" in await screen.press("Q", "enter")
        for _ in range(6):
            await answer(screen)
        assert "You got 7 of 8" in screen.text
        assert "retake" in await screen.press("enter", "Q", "enter")
        for _ in range(8):
            await answer(screen)
        assert "You got 8 of 8" in screen.text
        assert "first attempt stands" in screen.text
    assert best_score(tmp_path) == (7, 8)


async def test_an_answer_seen_in_one_window_cannot_be_given_in_another(tmp_path):
    async with seat(tmp_path) as first, seat(tmp_path) as second:
        await first.press("Q", "enter")
        await second.press("Q", "enter")
        await answer(first, rightly=False)
        await answer(second)
    assert best_score(tmp_path) == (0, 8)


async def test_arrows_pick_a_choice_at_any_size(tmp_path):
    async with seat(tmp_path, size=(60, 16)) as screen:
        await screen.press("Q", "enter")
        while "Which attribute" not in screen.text:
            await answer(screen, rightly=False)
        await screen.press("down", "down", "up")
        first = screen.app.dialog.questions[screen.app.dialog.index].trials[0]
        screen.line_with("Your answer", first.split.columns[0])


async def test_a_seat_takes_the_quiz_that_is_set_whatever_is_open(tmp_path, capsys):
    (tmp_path / "tables").mkdir()
    data = shutil.copy(BUNDLED["writeoff"].path, tmp_path / "tables" / "loans.csv")
    data.write_text(data.read_text() + "\n")
    assert main(["quiz", str(data), "--seed", "7", "--questions", "2", "--set", str(tmp_path)]) == 0
    own = tmp_path / "work" / "ann"
    async with seat(own, "iris") as screen:
        assert "question 1 of 2 · loans, seed 7" in await screen.press("Q")
        await answer(screen)
        assert "saved for your lecturer" in await answer(screen, rightly=False)
    assert best_score(own) == (1, 2)
    (saved,) = own.glob("*.json")
    assert set(json.loads(saved.read_text())["answers"][0]) == {"asked", "given"}


async def test_a_quiz_that_cannot_be_saved_says_so_and_goes_on(tmp_path):
    (tmp_path / "file").touch()
    async with seat(tmp_path / "file" / "results") as screen:
        await screen.press("Q", "enter", "tab")
        assert "The answer is" in screen.text
        assert "Can't write" in screen.text
        assert "NOT SAVED" in await screen.press("enter")


def test_the_command_opens_no_pane_and_tells_where_the_answers_are(tmp_path, monkeypatch, capsys):
    async def take(app):
        async with app.run_test(size=(80, 24)) as pilot:
            screen = Screen(app, pilot)
            await screen.settle()
            await answer(screen)
            assert app.opened is None

    monkeypatch.setattr("tui_tree.ui.running.run", lambda app: asyncio.run(take(app)))
    command = ["quiz", "golf", "--questions", "2", "--student", "Ann", "--results", str(tmp_path)]
    assert main(command) == main(command) == 0
    first, second = capsys.readouterr().out.splitlines()
    assert first.startswith("You have answered 1 of 2.")
    assert second.startswith("You got 2 of 2 right.")
    assert second.endswith(str(next(tmp_path.glob("Ann-golf-seed0-*"))))


async def test_a_hint_costs_nothing_and_an_answer_may_be_a_sum(tmp_path):
    async with seat(tmp_path) as screen:
        await screen.press("Q", "enter")
        quiz = screen.app.dialog
        counts = quiz.questions[0].view.ranking.summary.counts.tolist()
        shares = [f"{count:g}/{sum(counts):g}" for count in counts]
        await screen.type(f"-{shares[0]} log2({shares[0]}) - ?")
        screen.line_with("Hint:", f"p = {shares[0]}")
        assert "isn't finished" in await screen.press("enter")
        await screen.type(f"{shares[1]} log2({shares[1]})")
        screen.line_with(" = 0.5916")  # That of 1 against 6.
        assert "✓ Right" in await screen.press("enter")
        assert "Hint" not in await screen.press("enter")
        await screen.type("3 - 2/4")
        assert "✗ Not 3 - 2/4 = 2.5." in await screen.press("enter")
    assert best_score(tmp_path) == (1, 8)


async def test_a_recorded_answer_is_never_read_as_a_sum(tmp_path):
    """So whatever was saved keeps the mark that it had."""
    async with seat(tmp_path) as screen:
        await screen.press("Q", "enter")
        await answer(screen)
    (path,) = tmp_path.glob("*.quiz.json")
    record = json.loads(path.read_text())
    record["answers"][0]["given"] += " + 0"
    path.write_text(json.dumps(record))
    assert best_score(tmp_path) == (0, 8)
