"""`python -m ownwords` is the `ownwords` command."""

from ownwords.cli import main

if __name__ == "__main__":
    main()
