from tests.ui.screen import exploring


async def test_payoffs_change_what_nodes_predict_and_can_be_undone():
    async with exploring("titanic") as screen:
        await screen.press("s")
        screen.line_with("Sex = Male", "No", "79%")
        await screen.press("$", "down", "down", *"55", "down", *"-5", "enter")
        screen.line_with("predicts Yes where that pays", "8.3%")
        screen.line_with("% Yes → predicted")
        screen.line_with("training payoff a row", f"{(711 * 55 - 1490 * 5) / 2201:.2f}")
        screen.line_with("Sex = Male", "21% → Yes")
        await screen.press("$", "down", *"25%", "enter")
        screen.line_with("Sex = Male", "21% → No")
        await screen.press("u", "u")
        screen.line_with("Sex = Male", "No", "79%")


async def test_a_mistake_keeps_the_form_open_and_a_new_target_drops_the_stakes():
    async with exploring("iris") as screen:
        assert "Say which class" in await screen.press("$", "down", *"0.2", "enter")
        await screen.press("up", *"virg", "enter")
        screen.line_with("Did you mean 'virginica'")
        await screen.press(*"inica", "enter")
        screen.line_with("all rows", "virginica", "33%")
        await screen.press("t", *"petal_width", "enter")
        assert screen.app.explorer.workspace.settings.focus is None
        assert "no class of interest" in await screen.press("$")


async def test_growing_again_says_that_a_picked_cutoff_has_gone():
    async with exploring("titanic") as screen:
        assert "cutoff went" not in await screen.press("a", "O", "right", "enter")
        assert "cutoff went with the old tree" in await screen.press("a")


async def test_sql_is_one_choice_that_leads_to_its_kinds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with exploring("titanic") as screen:
        assert "probability" not in await screen.press("s", "E")
        await screen.press(*"sql", "enter", *"duckdb prob", "enter", "enter")
    sql = (tmp_path / "titanic-probability-duckdb.sql").read_text()
    assert f"{344 / 470:.4f}"[:-1] in sql
