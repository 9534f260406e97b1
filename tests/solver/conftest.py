import pytest

from kockapoker.solver.value_tables import ValueTables
from tests.support.solver import RULES, slow_if_large


@pytest.fixture(scope="session")
def table_of(cache_dir):
    tables = ValueTables(cache_dir)

    def table_of(rules):
        tables.build(rules)
        return tables.get(rules)

    return table_of


@pytest.fixture(params=slow_if_large(RULES))
def table(request, table_of):
    """Return the value table of each rule set in turn."""
    return table_of(RULES[request.param])
