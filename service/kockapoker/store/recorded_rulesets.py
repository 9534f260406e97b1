"""The recorded definitions of the operator's rule sets. Their scoring is fixed, so they are read once."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from sqlalchemy import Executable, bindparam, insert, select, update

from kockapoker.rules.rulesets import RuleSet
from kockapoker.ruleset_files import from_json, to_json
from kockapoker.store.db.database import Database, Write
from kockapoker.store.schema import rulesets

_BY_ID = select(rulesets).where(rulesets.c.id == bindparam("id"))
_READ: WeakKeyDictionary[Database, dict[str, RuleSet]] = WeakKeyDictionary()


def known(db: Database) -> Mapping[str, RuleSet]:
    """Return the definitions that have been read so far."""
    return _READ.get(db, {})


def find(db: Database, ruleset_id: str) -> RuleSet | None:
    if ruleset_id not in known(db):
        _read(db, _BY_ID, id=ruleset_id)
    return known(db).get(ruleset_id)


def read_all(db: Database) -> Mapping[str, RuleSet]:
    _read(db, select(rulesets))
    return known(db)


def record_write(rules: RuleSet) -> Write:
    """Return the write that records a definition. It conflicts if another process has recorded this id."""
    return Write(insert(rulesets), [{"id": rules.id, "definition": to_json(rules)}], may_conflict=True)


def relabel(db: Database, rules: RuleSet) -> None:
    """Replace a definition with one that scores alike."""
    db.write([Write(update(rulesets).where(rulesets.c.id == rules.id).values(definition=to_json(rules)))])
    _read(db, _BY_ID, id=rules.id)


def _read(db: Database, statement: Executable, **values: object) -> None:
    found = {row.id: from_json(row.id, row.definition) for row in db.read(statement, **values)}
    _READ[db] = {**known(db), **found}  # Other threads may be iterating over the old dict.
