"""Run ownwords from a checkout, on a machine with only Python. The first run installs it into `.venv`.

python run.py               the app (`ownwords serve`)
python run.py test ...      the tests; further arguments go to pytest
python run.py COMMAND ...   any other `ownwords` command
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install, unless that was done for this very list of dependencies."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ROOT / ".venv" / f"installed{extras}"
    done = [stamp] if extras else stamp.parent.glob("installed*")
    if any(path.exists() and path.read_text() == wanted for path in done):
        return
    print("Installing ownwords into .venv; this takes a minute or two, once.", file=sys.stderr)
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why. Run this again to retry.")
    stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before pip can check)
        sys.exit("ownwords needs Python 3.11 or later.")
    arguments = sys.argv[1:] or ["serve"]
    if arguments[0] == "test":
        install("[test]" if shutil.which("espeak-ng") else "[test,test-voice]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *arguments[1:]]
    else:
        install("")
        command = [str(PYTHON), "-m", "ownwords", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process, so wait, and leave Ctrl+C to the child.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
