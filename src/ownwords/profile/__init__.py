"""The profile: one SQLite file with everything that a user has taught."""

from ownwords.profile.records import Demonstration, NewDemonstration, StoredWord
from ownwords.profile.store import NoSuchDemonstration, Profile, default_profile_path

__all__ = [
    "Demonstration",
    "NewDemonstration",
    "NoSuchDemonstration",
    "Profile",
    "StoredWord",
    "default_profile_path",
]
