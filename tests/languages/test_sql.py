import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dcg.languages import read_calls


def statements(code, language="sql"):
    return [
        " ".join([name.removeprefix("sql:"), *operands, *(option for option, _ in options)]).replace(
            "\ufdd0", "?"
        )
        for name, operands, options, *_ in read_calls(language, code, None, {}, [])
    ]


DROPS = [
    "DROP TABLE IF EXISTS t",
    '\ufeffdrop/**/table\r\n"t";',
    "select 1; -- it's\nDROP TABLE `t`",
    "# it's\nDROP TABLE t; # it's",
    "select 'a\\'; DROP TABLE t; -- '",
    "select 'a\\''; DROP TABLE t; -- '",
    "select 'C:\\'; DROP TABLE t; select 'open",
    "select $a$ it's $a$; DROP TABLE t; -- '",
    "select [it's] from x; DROP TABLE [t]; -- '",
    "/* a/*.sql */ DROP TABLE t",
    "/* /* it's */ it's */ DROP TABLE t",
    "/*!40000 DROP TABLE t */;",
    "select 1--1; DROP TABLE t",
    "DO $$ BEGIN IF x THEN DROP TABLE t; END IF; END $$",
    "DO $$ BEGIN EXECUTE 'DROP ' || 'TABLE t'; END $$",
    "EXEC('SELECT '';''; DROP TABLE t')",
    "EXEC sp_executesql N'DROP TABLE t'",
    "USE db\nIF OBJECT_ID('t') IS NOT NULL DROP TABLE t\nGO",
    "\\c db\nDROP TABLE t",
    ".headers on\nDROP TABLE t",
    "\\copy x from stdin csv\nit's\n\\.\nDROP TABLE t;",
    "CREATE PROCEDURE p AS SELECT 1\nGO -- done\nDROP TABLE t",
    "CREATE PROCEDURE p AS SELECT 1;\nGO\nSELECT 1; DROP TABLE t\nGO",
    "INSERT INTO x VALUES (1);\nINSERT INTO x VALUES (2)\nDROP TABLE t;",
    "INSERT INTO x (a) EXEC('DROP TABLE t')",
    "SELECT 'DROP TABLE t' \\gexec",
    "COPY x FROM stdin;\nit's\n\\.\nDROP TABLE t;",
    "CREATE TRIGGER g AFTER DELETE ON x BEGIN SELECT CASE WHEN 1 THEN 2 END; END; DROP TABLE t",
    "DELIMITER $$\nCREATE PROCEDURE p() BEGIN SELECT 1; END$$\nDROP TABLE t$$\nDELIMITER ;",
    "INSERT INTO x VALUES " + "(1, 'a;b', NULL)," * 50 + "(2)\nDROP TABLE t",
]
DATA = [
    "-- DROP TABLE t\n/* DROP TABLE t; */ select 'a; DROP TABLE t'",
    "# DROP TABLE t; DROP TABLE u",
    "--DROP TABLE t",
    "/* a /* b */ DROP TABLE t; */ select 1",
    "insert into x values ('it\\'s; DROP TABLE t')",
    "insert into x values ('it\\'s; DROP TABLE t; it\\'s')",
    "select E'\\'; DROP TABLE t', $$; DROP TABLE t$$, \"; DROP TABLE t\"",
    "EXPLAIN DELETE FROM t",
    "EXPLAIN (ANALYZE false) DELETE FROM t",
    "GRANT DELETE, TRUNCATE, DROP ON t TO u",
    "CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE ON UPDATE SET NULL) ON COMMIT DROP",
    "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM t; $$ LANGUAGE sql",
    "CREATE TRIGGER g AFTER DELETE ON x BEGIN DELETE FROM a; DELETE FROM b; END;",
    "SELECT truncate(a, 2), t.drop FROM t FOR UPDATE",
    "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2",
    "INSERT INTO t VALUES " + "(1, 2)," * 50 + "(3, 4) ON DUPLICATE KEY UPDATE a = 2",
    "MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN DELETE",
    "COPY x FROM stdin;\n1\ta; DROP TABLE t\n\\.\n",
    "EXEC note 'DROP TABLE t'",
    "ALTER PUBLICATION p DROP TABLE t",
]


@pytest.mark.parametrize("code", DROPS)
def test_no_quote_or_comment_hides_a_statement(code):
    assert "drop table t" in statements(code)


@pytest.mark.parametrize("code", DATA)
def test_what_does_not_run_is_no_statement(code):
    assert not [
        found for found in statements(code) if found.startswith(("drop", "delete", "truncate", "update"))
    ]


@pytest.mark.parametrize(
    ("code", "every_row"),
    [
        ("DELETE FROM t", True),
        ("DELETE FROM \ufdd0", True),
        ("DELETE FROM t -- WHERE a = 1", True),
        ("DELETE FROM t # WHERE a = 1", True),
        ("DELETE FROM t WHERE 1=1", True),
        ("DELETE FROM t WHERE (true) RETURNING a", True),
        ("DELETE FROM t WHERE a = 1 OR 'x' = 'x'", True),
        ("DELETE FROM t WHERE 2 > 1 AND a = a", True),
        ("UPDATE t SET a = (SELECT b FROM u WHERE c = 1)", True),
        ("UPDATE t SET a = 'where'", True),
        ("UPDATE t SET a = \ufdd0", True),
        ("WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d WHERE a = 1", True),
        ("WITH d AS (SELECT 1 WHERE a = 1) DELETE FROM t", True),
        ("EXPLAIN ANALYZE DELETE FROM t", True),
        ("DELETE FROM t\nINSERT INTO t SELECT * FROM u WHERE a = 1", True),
        ("UPDATE t SET a = 1\nSELECT * FROM u WHERE a = 1", True),
        ("DELETE FROM t WHERE 1=1\nSELECT 1", True),
        ("DELETE FROM t WHERE a IN (SELECT a FROM u)\nSELECT 1", False),
        ("DELETE FROM t WHERE a = 1", False),
        ("DELETE FROM t WHERE 1=1 AND a = 1", False),
        ("DELETE FROM t WHERE 1=0", False),
        ("DELETE FROM t WHERE \ufdd0", False),
        ("DELETE FROM t \ufdd0", False),
        ("DELETE FROM t LIMIT 1", False),
        ("DELETE t FROM t JOIN u ON t.a = u.a", False),
        ("UPDATE t SET a = b #>> '{x}' WHERE c = 1", False),
        ("UPDATE t SET a = 1 FROM #u WHERE c = 1", False),
    ],
)
def test_every_row(code, every_row):
    changes = [found for found in statements(code) if found.startswith(("delete", "update"))]
    assert changes
    assert any(found.endswith("--every-row") for found in changes) == every_row


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('DROP SCHEMA "a".b CASCADE', ["drop schema a.b cascade"]),
        (
            "ALTER TABLE t ADD a int, ADD b int, DROP COLUMN IF EXISTS c",
            ["alter table t add a int add b int drop column c"],
        ),
        ("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2);", ["insert into t values"]),
        ("EXECUTE format('TRUNCATE %I CASCADE', t)", ["execute format", "truncate ? cascade"]),
        ("\\! ls a\n.read 'b.sql'\nsource c.sql;", ["system ls a", "source b.sql", "source c.sql"]),
    ],
)
def test_operands(code, expected):
    assert statements(code) == expected


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(sorted({word for code in DROPS + DATA for word in code.split(" ")})), max_size=12
    )
)
def test_nothing_that_follows_hides_a_statement(words):
    assert "drop table first" in statements("DROP TABLE first; " + " ".join(words))


@pytest.mark.parametrize(
    "piece", ["/* ", "E'\\' ", "[a ", "$a ", "@", "copy stdin;", "use  ", "a\ngo 1 x", "--a\n"]
)
def test_what_never_ends_hides_nothing_and_takes_little_time(piece):
    start = time.process_time()
    assert "drop table t" in statements("DROP TABLE t; " + piece * 30_000)
    assert time.process_time() - start < 5


def test_a_large_dump_hides_nothing():
    rows = ", ".join(["(1, 'DROP TABLE a; it''s')"] * 2000)
    assert statements(f"INSERT INTO t VALUES {rows}\nDROP TABLE b")[1:] == ["drop table b"]
