import pytest
from support.home_assistant import small_home

from ownwords.profile import Profile


@pytest.fixture
def profile(tmp_path):
    with Profile(tmp_path / "me.profile") as profile:
        yield profile


@pytest.fixture
def home(profile):
    return small_home(profile)
