"""`python -m ownwords.locale` updates every catalogue from the source, and lists what is untranslated."""

from ownwords.locale.catalogue import read_entries
from ownwords.locale.extraction import faults, translated, update
from ownwords.locale.folders import CATALOGUE, TEMPLATE

if __name__ == "__main__":
    update()
    for each in translated():
        for fault in faults(each.folder / CATALOGUE, read_entries(TEMPLATE)):
            print(f"{each.code}: {fault}")
