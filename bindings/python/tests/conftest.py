import pytest
from reference import EXAMPLE

import locktable


@pytest.fixture
def table():
    return locktable.build(EXAMPLE)
