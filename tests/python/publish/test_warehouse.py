"""`attrition publish`, checked by asking the database."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import duckdb
import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from attrition.cli.main import main
from attrition.errors import InputError
from attrition.publish import warehouse

ABOUT = "It's 100% :true"
ROWS = [
    ("007", True, -1, 2**62, 0.1 + 0.2, date(2024, 2, 1), datetime(2024, 2, 1, 3, 4, 5, 6)),
    ("", False, 0, 0, 1e-300, date(9999, 12, 31), datetime(1999, 12, 31)),
    ('Zoë, "x"\n\\.\n\\N', None, 1, None, float("inf"), None, None),
    (None, None, 2, None, None, None, None),
]


class Target:
    def __init__(self, url, folder):
        self.engine = sa.create_engine(url, poolclass=sa.NullPool)
        self.is_postgres = self.engine.name == "postgresql"
        self.schema = "attrition" if self.is_postgres else "main"
        self.folder = folder

    def results(self, **marts):
        path = self.folder / f"{uuid.uuid4().hex}.duckdb"
        with duckdb.connect(path) as db:
            for name, query in marts.items():
                db.execute(f"create table {name} as {query}")
        return path

    def publish(self, path=None, *options, status=0, **marts):
        arguments = ["publish", str(path or self.results(**marts)), "--url-env", "BI_URL"]
        result = CliRunner().invoke(main, [*arguments, *options], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def sql(self, *statements):
        with self.engine.begin() as db:
            if self.is_postgres:
                db.exec_driver_sql("set search_path = attrition")
            for statement in statements:
                result = db.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    def tables(self):
        return set(sa.inspect(self.engine).get_table_names(self.schema)) - {"attrition_columns"}


@pytest.fixture(params=["sqlite", "postgresql"])
def target(request, tmp_path, monkeypatch):
    is_sqlite = request.param == "sqlite"
    url = f"sqlite:///{tmp_path}/bi.db" if is_sqlite else request.getfixturevalue("postgres_url")
    monkeypatch.setenv("BI_URL", url)
    return Target(url, tmp_path)


on_postgres = pytest.mark.parametrize("target", ["postgresql"], indirect=True)


def both(build):
    return dict.fromkeys(["a__one", "a__two"], f"select {build} as build")


def test_values_types_and_comments_arrive(target):
    path = target.results()
    with duckdb.connect(path) as db:
        db.execute("""create table a__all (
            "user" text, b boolean, i integer, l bigint, d double, day date, "at" timestamp
        )""")
        db.execute("create table a__empty (n integer)")
        db.executemany("insert into a__all values (?, ?, ?, ?, ?, ?, ?)", ROWS)
        for part in ("table a__all", "column a__all.d"):
            db.execute(f"comment on {part} is $${ABOUT}$$")
    schema = 'It\'s 100% "ours"' if target.is_postgres else "main"
    for _ in range(2):
        assert "Published 2 tables" in target.publish(path, "--schema", schema)
    with target.engine.connect() as db:
        table, listed = (
            sa.Table(name, sa.MetaData(), schema=schema, autoload_with=db)
            for name in ("a__all", "attrition_columns")
        )
        assert db.execute(table.select().order_by(table.c.i)).all() == ROWS
        entry = db.execute(listed.select().where(listed.c.column_name == "d")).one()
    assert entry == ("a__all", "d", "DOUBLE", ABOUT, ABOUT)
    kinds = [sa.Text, sa.Boolean, sa.Integer, sa.BigInteger, sa.Double, sa.Date, sa.DateTime]
    assert all(isinstance(c.type, kind) for c, kind in zip(table.columns, kinds, strict=True))
    if target.is_postgres:
        assert table.comment.startswith(ABOUT)
        assert table.c.d.comment == ABOUT


def test_until_the_end_a_reader_sees_the_old_set_and_a_failure_keeps_it(target, monkeypatch):
    def load_and_look(connection, mart):
        load(connection, mart)
        seen.append(target.sql("select * from a__one, a__two"))
        if mart.table.name == "b__last":
            connection.exec_driver_sql("select no_such_column")

    target.publish(**both(1))
    load, seen = warehouse._load, []
    monkeypatch.setattr(warehouse, "_load", load_and_look)
    assert "no_such_column" in target.publish(**both(2), b__last="select 2 as n", status=1)
    assert target.tables() == {"a__one", "a__two"}
    target.publish(**both(3))
    assert seen == [[(1, 1)]] * 7
    assert target.sql("select * from a__one, a__two") == [(3, 3)]


@on_postgres
def test_a_readers_snapshot_and_grants_outlast_a_publication(target):
    target.publish(**both(1))
    target.sql("grant select on a__one to public")
    with target.engine.connect().execution_options(isolation_level="REPEATABLE READ") as reader:
        assert reader.exec_driver_sql("select * from attrition.a__one").all() == [(1,)]
        target.publish(**both(2))
        assert reader.exec_driver_sql("select * from attrition.a__two").all() == [(1,)]
    target.publish(a__one="select 'new' as other")
    assert target.sql("select has_table_privilege('public', 'a__one', 'select')") == [(True,)]


@on_postgres
def test_postgresql_is_loaded_by_copy_and_a_refused_row_keeps_the_old_set(target):
    target.publish(a__one="select 'ann' as id")
    said = target.publish(a__one="select 'a' || chr(0) as id", status=1)
    assert "COPY a__one, line 1" in said
    assert target.sql("select * from a__one") == [("ann",)]


def test_two_publishers_take_turns(target):
    paths = [target.results(**both(build)) for build in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(warehouse.Destination("BI_URL").publish, paths))
    [(one, two)] = target.sql("select * from a__one, a__two")
    assert one == two


def test_only_its_own_tables_are_replaced_or_dropped(target):
    target.publish(**both(1), a__kept="select 1 as build", a__remade="select 1 as build")
    target.sql(
        "alter table a__kept rename to a__january",
        "drop table a__remade",
        "create table a__remade as select 7 as build",
    )
    assert "already has a__remade" in target.publish(**both(2), a__remade="select 2", status=1)
    assert target.sql("select * from a__one") == [(1,)]
    assert "Dropped a__two" in target.publish(a__one="select 3 as build")
    assert target.tables() == {"a__one", "a__january", "a__remade"}
    assert target.sql("select * from a__one, a__january, a__remade") == [(3, 1, 7)]
    assert "no marts" in target.publish(orders="select 1", status=1)


def test_one_part_is_refused_and_drops_nothing(target):
    target.publish(**both(1), run__settings="select null::text as only_part")
    refused = target.publish(status=1, run__settings="select 'forecast' as only_part")
    assert "hold only the part forecast" in refused
    assert target.tables() == {"a__one", "a__two", "run__settings"}


def test_views_survive_or_are_named(target):
    target.publish(a__one="select 1 as kept, 1 as gone, 1 as retyped", a__two="select 1 as n")
    target.sql(
        "create view on_one as select kept from a__one",
        "create view on_two as select n from a__two",
    )
    said = target.publish(a__one="select 2 as kept, 0.5::double as retyped, 'x' as added")
    assert "Dropped the column a__one.gone" in said
    assert "Emptied a__two" in said
    assert "on_two" in said
    assert target.sql("select * from on_two") == []
    assert target.sql("select * from on_one, a__one") == [(2, 2, 0.5, "x")]

    assert "on_one" in target.publish(a__one="select 'y' as added", status=1)
    assert target.sql("select * from on_one, a__one") == [(2, 2, 0.5, "x")]


@on_postgres
def test_the_way_for_other_databases_needs_transactions(target, monkeypatch):
    """PostgreSQL under another name stands in for them."""
    dialect = type(target.engine.dialect)
    monkeypatch.setattr(dialect, "name", "other")
    monkeypatch.setattr(dialect, "driver", "other")
    target.publish(**both(1))
    target.publish(a__one="select 2 as build, 3 as added")
    monkeypatch.setenv("BI_URL_CONNECT_ARGS", '{"autocommit": true}')
    with pytest.raises(InputError, match="cannot undo a change"):
        warehouse.Destination("BI_URL").publish(target.results(**both(4)))
    assert target.tables() == {"a__one"}
    assert target.sql("select * from a__one") == [(2, 3)]


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
def test_every_mart_of_the_demo_arrives(demo, target):
    target.publish(demo.folder / "results")
    assert target.tables() == set(demo.marts())
    counts = " union all ".join(f"select '{name}', count(*) from {name}" for name in demo.marts())
    assert dict(target.sql(counts)) == dict(demo.query(counts).values)
