"""Each treatment, and failing closed, on made-up tables."""

import duckdb
import pytest
from click.testing import CliRunner

from attrition.cli.main import main

HEADER = "table_name,column_name,holds,treatment,decimals,known_values\n"
POLICY = HEADER + (
    "a__errors,segment,key,pseudonym,,all\n"
    "a__errors,error,error,allow,2,\n"
    "a__errors,low,interval,round_down,2,\n"
    "a__errors,high,interval,round_up,2,\n"
    "a__errors,made_on,date,year,,\n"
    "a__errors,revenue,total,withhold,,\n"
    "a__long,measure,key,filter,,days\n"
    "a__long,value,rate,allow,,\n"
    "a__faults,kind,key,pseudonym,,late\n"
    "a__faults,customer,id,withhold,,\n"
)
TABLES = """
    create table a__errors as from (values
        ('all', 0.123456e0, 0.119e0, 0.121e0, date '2024-05-17', 9),
        ('north', -0.001, -0.011, -0.001, date '2024-05-17', 9),
        ('all of Spain', null, null, null, null, 9)
    ) t(segment, error, low, high, made_on, revenue);
    create table a__long as from (values ('days', 2), ('spend', 7), ('days paid', 8), (null, 9))
        t(measure, value);
    create table a__faults as select 'late' as kind, range as customer from range(5);
"""
KEY = "a key that is long enough"


@pytest.fixture
def disclose(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, change="", policy=POLICY, key=None):
        (tmp_path / "results").mkdir(exist_ok=True)
        (tmp_path / "results/attrition.duckdb").unlink(missing_ok=True)
        with duckdb.connect("results/attrition.duckdb") as db:
            db.execute(TABLES + change)
        (tmp_path / "policy.csv").write_text(policy)
        environment = {"ATTRITION_DISCLOSURE_KEY": key, "ATTRITION_RESULTS": None}
        command = ["disclose", "--policy", "policy.csv", *arguments]
        return CliRunner().invoke(main, command, env=environment, catch_exceptions=False)

    return run


def rows(query):
    with duckdb.connect("disclosed/disclosed.duckdb", read_only=True) as db:
        return db.sql(query).fetchall()


def tables():
    return {name for (name,) in rows("show tables")}


def north():
    return rows("select segment from a__errors where low < 0")[0][0]


def test_each_treatment(disclose):
    shown = disclose("--show-names").output
    assert rows("from a__errors where segment = 'all'") == [("all", 0.12, 0.11, 0.13, 2024)]
    assert rows("select error::text, low, high, made_on_year from a__errors where low < 0") == [
        ("0.0", -0.02, 0.0, 2024)
    ]
    assert rows("select count(*) from a__errors where segment like 'segment-%'") == [(2,)]
    assert rows("from a__long") == [("days", 2)]
    assert rows("from a__faults") == [("late",)]
    assert f"{north()}  'north'" in shown
    assert "'all'" not in shown
    assert "'late'" not in shown


def test_pseudonyms_are_random_or_follow_the_key(disclose):
    names = []
    for key in (None, "", KEY + "!", KEY):
        assert "north" not in disclose(key=key).output
        names.append(north())
    assert len(set(names)) == len(names)
    disclose(key=KEY, change="insert into a__errors (segment) values ('a'), ('z')")
    assert north() == names[-1]
    assert "Warning" in disclose(key="short").output


def test_rows_follow_the_pseudonyms_and_not_the_names(disclose):
    disclose(change="insert into a__errors (segment) select 'name ' || range from range(10, 40)")
    assert rows("select segment from a__errors") == sorted(rows("select segment from a__errors"))


def test_an_unknown_column_is_withheld_and_listed(disclose, tmp_path):
    result = disclose(change="alter table a__errors add acme int; create view b__new as select 1 x")
    assert "  a__errors: acme\n  b__new (whole table withheld): x\n" in result.output
    assert tables() == {"a__errors", "a__long", "a__faults", "run__notes"}
    shared = [path for path in (tmp_path / "disclosed").rglob("*") if path.is_file()]
    assert not [path for path in shared if b"b__new" in path.read_bytes()]
    assert ("acme",) not in rows("select column_name from duckdb_columns()")


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("a__errors", "create or replace table a__errors as from a__errors, range(2) t(customer)"),
        ("a__long", "alter table a__long rename measure to kind"),
        ("a__long", "alter table a__long drop measure"),
    ],
)
def test_a_table_whose_rows_changed_their_meaning_is_withheld(disclose, table, change):
    assert disclose(change=change).exit_code == 0
    assert table not in tables()


def test_a_stricter_policy_leaves_nothing_of_the_last_disclosure(disclose, tmp_path):
    disclose()
    disclose(policy=HEADER + "a__faults,kind,key,allow,,\na__faults,customer,id,withhold\n")
    assert {path.stem for path in tmp_path.glob("disclosed/*/*")} == {"a__faults", "run__notes"}


@pytest.mark.parametrize(
    "stray", ["attrition.duckdb", "report.html", "csv/churn__scores.csv", ".attrition-x/a.csv"]
)
def test_a_folder_with_other_files_is_refused_and_untouched(disclose, tmp_path, stray):
    path = tmp_path / "disclosed" / stray
    path.parent.mkdir(parents=True)
    path.write_text("private")
    result = disclose()
    assert result.exit_code == 1
    assert f"{stray} is not from a disclosure" in result.output
    assert [p for p in (tmp_path / "disclosed").rglob("*") if p.is_file()] == [path]


@pytest.mark.parametrize(
    ("arguments", "policy", "message"),
    [
        (["nowhere"], POLICY, "no results at nowhere"),
        (["policy.csv"], POLICY, "could not be opened"),
        (["--out", "results"], POLICY, "is not from a disclosure"),
        (["--out", "."], POLICY, "is not from a disclosure"),
        ([], "column,rule\n", "its first line must be"),
        ([], HEADER, "allows no column"),
        ([], POLICY + "a,b,c,alow,,", "line 12: treatment"),
        ([], POLICY + "a,b,c,allow,,north", "known_values go with"),
        ([], POLICY + "a,b,c,year,2,", "takes no decimals"),
        ([], POLICY + "a,b,c,round_up,,", "needs decimals"),
        ([], POLICY + "a,b,c,filter,,", "needs known_values"),
        ([], POLICY + "a,b,c,filter,,x,y", "too many cells"),
        ([], POLICY + "a__errors,revenue,total,allow,,", "repeats a__errors.revenue"),
        ([], POLICY.replace("value,rate,allow", "value,rate,year"), "a__long do not fit"),
        ([], POLICY.replace(",days", ",(days"), "a__long do not fit"),
    ],
    ids=lambda given: str(given)[-24:],
)
def test_a_mistake_gets_one_plain_message(disclose, tmp_path, arguments, policy, message):
    result = disclose(*arguments, policy=policy)
    assert result.exit_code == 1
    assert message in result.output
    assert result.output.count("\n") == 1
    assert not (tmp_path / "disclosed").exists()
