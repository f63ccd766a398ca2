"""Writes a scenario a statement at a time, and learns from the real server which ones took effect."""

from collections.abc import Callable
from dataclasses import replace

from player import Step

from random_scenario import dml
from random_scenario.dice import Dice
from random_scenario.settings import set_statement
from random_scenario.tables import Column, Table, key_parts, new_column, new_table

OTHER_SOURCE = "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"

# Runs a statement on a session. Any session that it blocks is released before it returns.
Run = Callable[[str, str], Step]


class Author:
    _run: Run

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.tables: list[Table] = []
        self.sessions = ["main", "a", "b"][: dice.one(1, 2, 3, 3)]
        self.session = "main"
        self.in_transaction: set[str] = set()
        self.names = 0

    def run(self, sql: str) -> bool:
        return not self._run(sql, self.session).fails

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def table(self) -> Table:
        return self.dice.choice(self.tables)

    def write_setup(self, run: Run) -> None:
        self._run = run
        wanted = self.dice.one(1, 2, 2, 3)
        while len(self.tables) < wanted:
            self.create_table()
        for table in self.tables:
            self.run(dml.insert(self.dice, table, "INSERT IGNORE", self.dice.one(3, 6, 10)))
        while self.dice.chance(22):
            self.create_trigger()

    def write_steps(self, run: Run) -> None:
        self._run = run
        if not self.tables:
            self.write_setup(run)
        acts: dict[Callable[[], object], int] = {
            self.change_rows: 58, self.control_transaction: 22, self.alter_table: 5, self.other_ddl: 4,
            self.create_table: 1, self.create_trigger: 1, self.administer: 2, self.xa: 1, self.given_gtid: 1,
            self.lock_tables: 1, lambda: self.run(set_statement(self.dice)): 4,
        }  # fmt: skip
        gentle = (self.change_rows, self.control_transaction)
        for _ in range(self.dice.randint(8, 36)):
            self.session = self.dice.choice(self.sessions)
            act = self.dice.choices(list(acts), list(acts.values()))[0]
            # DDL would mostly wait for the open transactions.
            if act not in gentle and self.in_transaction - {self.session} and self.dice.chance(70):
                act = self.change_rows
            act()
        self.commit_all()
        # The last rows show what the statements that log none have done.
        for table in reversed(self.tables):
            self.run(f"DELETE FROM {table.name}")
        self.run("COMMIT")

    def change_rows(self) -> None:
        dice, table = self.dice, self.table()
        if dice.chance(7):
            self.run(dml.insert_select(dice, table, self.table()))
        else:
            makers: list[Callable[[Dice, Table], str]] = [dml.insert, dml.update, dml.delete, dml.select]
            self.run(dice.choices(makers, [42, 40, 13, 5])[0](dice, table))

    def control_transaction(self) -> None:
        dice = self.dice
        if self.session not in self.in_transaction:
            self.run(dice.one("BEGIN", "BEGIN", "START TRANSACTION"))
            self.in_transaction.add(self.session)
            self.change_rows()
        elif dice.chance(35):
            self.run(f"SAVEPOINT {dice.one('s', 'p')}")
            self.change_rows()
            self.run(
                f"{dice.one('ROLLBACK TO', 'ROLLBACK TO SAVEPOINT', 'RELEASE SAVEPOINT')} {dice.one('s', 's', 'p')}"
            )
        else:
            self.run(dice.one("COMMIT", "COMMIT", "COMMIT", "ROLLBACK"))
            self.in_transaction.remove(self.session)

    def commit_all(self) -> None:
        for session in self.sessions:
            self._run("COMMIT", session)
        self.in_transaction.clear()

    def xa(self) -> None:
        self.commit_all()
        xid = f"'{self.name('x')}'" + self.dice.maybe(30, ", 'branch', 7")
        self.run(f"XA START {xid}")
        for _ in range(self.dice.randint(0, 3)):
            self.change_rows()
        self.run(f"XA END {xid}")
        if self.dice.chance(70):
            self.run(f"XA PREPARE {xid}")
            self.run(f"XA {self.dice.one('COMMIT', 'COMMIT', 'ROLLBACK')} {xid}")
        else:
            self.run(self.dice.one(f"XA COMMIT {xid} ONE PHASE", f"XA ROLLBACK {xid}"))

    def lock_tables(self) -> None:
        self.commit_all()
        table = self.table()
        self.run(f"LOCK TABLES {table.name} WRITE")
        keys = self.dice.chance(50)
        if keys:
            self.run(f"ALTER TABLE {table.name} DISABLE KEYS")
        self.run(dml.insert(self.dice, table))
        if keys:
            self.run(f"ALTER TABLE {table.name} ENABLE KEYS")
        self.run("UNLOCK TABLES")

    def given_gtid(self) -> None:
        self.commit_all()
        if self.dice.mariadb:
            self.run(f"SET gtid_domain_id = {self.dice.randint(0, 2)}")
        elif self.run(f"SET GTID_NEXT = '{OTHER_SOURCE}:{self.dice.randint(1, 3)}'"):
            self.run("BEGIN")
            for _ in range(self.dice.randint(0, 2)):
                self.change_rows()
            self.run(self.dice.one("COMMIT", "COMMIT", "ROLLBACK"))
            self.run("SET GTID_NEXT = 'AUTOMATIC'")

    def create_table(self) -> None:
        table, sql = new_table(self.dice, self.name("t"), self.tables)
        if self.run(sql):
            self.tables.append(table)

    def create_trigger(self) -> None:
        table = self.table()
        self.run(dml.trigger(self.dice, self.name("g"), table, [other for other in self.tables if other is not table]))

    def alter_table(self) -> None:
        dice, table = self.dice, self.table()
        columns, at = list(table.columns), dice.randrange(len(table.columns))
        old, kind = columns[at], dice.randrange(8)
        if kind < 2 or not at:
            columns.insert(at + 1, new_column(dice, self.name("n"), columns[: at + 1]))
            change = f"ADD {dice.maybe(70, 'COLUMN ')}{columns[at + 1]}" + f" AFTER {old.name}" * (
                old is not columns[-2]
            )
        elif kind == 2:
            change = f"DROP COLUMN {columns.pop(at).name}"
        elif kind == 3:
            drafts = (new_column(dice, old.name, []) for _ in range(30))
            columns[at] = next((draft for draft in drafts if draft.type.family == old.type.family), old)
            change = f"MODIFY {columns[at]}"
        elif kind == 4:
            columns[at] = Column(self.name("n"), old.type, old.attributes)
            change = f"CHANGE {old.name} {columns[at]}"
        elif kind == 5:
            change = dice.one(
                f"ADD {dice.maybe(40, 'UNIQUE ')}INDEX ({key_parts(dice, table)})", f"DROP INDEX {old.name}"
            )
        elif kind == 6:
            change = f"ALTER COLUMN {old.name} {dice.one('DROP DEFAULT', f'SET DEFAULT {old.type.good()}')}"
        else:
            change = dice.one(
                "AUTO_INCREMENT = 50", "COMMENT = 'c'", "ENGINE=InnoDB", "CONVERT TO CHARACTER SET utf8mb4"
            )
        if not table.plain and dice.chance(30):
            columns = table.columns
            change = dice.one(
                "DROP PARTITION p0", "TRUNCATE PARTITION p1", "ADD PARTITION (PARTITION p9 VALUES LESS THAN (200))"
            )
        if self.run(f"ALTER TABLE {table.name} {change}"):
            table.columns = columns
            table.key = [name for name in table.key if any(column.name == name for column in columns)]

    def other_ddl(self) -> None:
        dice, table, name = self.dice, self.table(), self.name("t")
        kind = dice.randrange(7)
        if kind == 0:
            self.run(f"TRUNCATE {dice.maybe(70, 'TABLE ')}{table.name}")
        elif kind == 1:
            if self.run(dice.one(f"RENAME TABLE {table.name} TO {name}", f"ALTER TABLE {table.name} RENAME TO {name}")):
                table.name = name
        elif kind == 2:
            if len(self.tables) > 1 and self.run(f"DROP TABLE {dice.maybe(30, 'IF EXISTS ')}{table.name}"):
                self.tables.remove(table)
        elif kind == 3:
            if self.run(f"CREATE TABLE {name} LIKE {table.name}"):
                self.tables.append(replace(table, name=name))
        elif kind == 4:
            columns = [column for column in table.columns if column.name == "id" or dice.chance(70)]
            names = ", ".join(column.name for column in columns)
            if self.run(f"CREATE TABLE {name} AS SELECT {names} FROM {table.name}{dml.row_choice(dice, table)}"):
                self.tables.append(Table(name, [Column(c.name, c.type) for c in columns], last_id=table.last_id))
        elif kind == 5:
            self.run(f"CREATE {dice.maybe(30, 'UNIQUE ')}INDEX i{name} ON {table.name} ({key_parts(dice, table)})")
        else:
            self.use_temporary_table(replace(table, name=name), table)

    def use_temporary_table(self, temporary: Table, table: Table) -> None:
        if self.run(f"CREATE TEMPORARY TABLE {temporary.name} LIKE {table.name}"):
            self.run(dml.insert(self.dice, temporary))
            self.run(dml.insert_select(self.dice, table, temporary))
            self.run(f"DROP {self.dice.maybe(50, 'TEMPORARY ')}TABLE {temporary.name}")

    def administer(self) -> None:
        self.commit_all()
        table, name = self.table().name, self.name("o")
        self.run(
            self.dice.one(
                "FLUSH LOGS", "FLUSH BINARY LOGS", "FLUSH TABLES", f"ANALYZE TABLE {table}", f"OPTIMIZE TABLE {table}",
                f"CREATE VIEW {name} AS SELECT id FROM {table}", f"CREATE PROCEDURE {name}() DELETE FROM {table}",
                f"DROP TABLE IF EXISTS {name}",
            )
        )  # fmt: skip
