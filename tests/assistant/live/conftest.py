import pytest
from support.live import Room


@pytest.fixture
def rooms(whisper):
    made = []

    def make(*arguments, **options):
        made.append(Room(whisper, *arguments, **options))
        return made[-1]

    yield make
    for room in made:
        room.close()
        assert not [error for error in room.of("error") if "a fault" in error["text"]]


@pytest.fixture
def room(rooms):
    return rooms()
