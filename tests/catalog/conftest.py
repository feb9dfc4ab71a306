import pytest
from catalog.samples import CATALOG


@pytest.fixture
def catalog(repo):
    """A repository that holds the sample catalog."""
    return repo.write(CATALOG)
