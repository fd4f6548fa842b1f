from tests.cli.running import run, run_json


def test_titanic_pairs():
    pairs = run_json("rank", "titanic", "--pairs")["pairs"]
    assert [(pair["first"], pair["second"], round(pair["score"], 6)) for pair in pairs] == [
        ("Class", "Sex", 0.198518),
        ("Sex", "Age", 0.149671),
        ("Class", "Age", 0.077244),
    ]
    assert round(pairs[1]["extra"], 5) == round(0.149671 - 0.142391 - 0.006411, 5)
    assert "0.198518" in run("rank", "titanic", "--pairs").out


def test_the_table_says_how_numbers_are_cut():
    assert "Each number is cut once" in run("rank", "iris", "--pairs").out


def test_csv_writes_dates_as_dates_and_no_formula(tmp_path):
    data = tmp_path / "xor.csv"
    data.write_text("=a,day,y\np,2024-01-01,n\np,2024-01-03,y\nq,2024-01-01,y\nq,2024-01-03,n\n")
    assert run("rank", data, "--pairs", "--format", "csv").out == (
        "first,second,score,first_score,second_score,extra,first_threshold,second_threshold\n"
        "'=a,day,1,0,0,1,,2024-01-02\n"
    )


def test_a_node_with_one_varying_attribute_has_no_pairs():
    result = run("rank", "titanic", "--pairs", "--where", "Class = Crew")
    assert result.status == 2
    assert "two attributes" in result.err
