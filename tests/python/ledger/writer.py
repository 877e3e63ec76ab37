"""A process that appends, and prints each entry once it is acknowledged.

Arguments: its name, how many entries, and the number or the first words of the statement after
which it is killed.
"""

import itertools
import os
import signal
import sys

import sqlalchemy as sa

from attrition.ledger import Ledger

name, count, fatal_statement = sys.argv[1], int(sys.argv[2]), sys.argv[3]
statements = itertools.count(1)


@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die_in_turn(_connection, _cursor, statement, *_):
    if str(next(statements)) == fatal_statement or statement.startswith(fatal_statement):
        os.kill(os.getpid(), signal.SIGKILL)


url = sa.make_url(os.environ["LEDGER_URL"])
ledger = Ledger(url if url.drivername == "sqlite" else sa.create_engine(url))
print("ready", flush=True)
sys.stdin.read()
for number in range(count):
    entry = ledger.record(number % 3, f"state_{name}", "race", {"number": number})
    os.write(1, f"{entry.id}:{entry.entry_hash}\n".encode())
