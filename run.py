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
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
INTERPRETER = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = ROOT / ".venv" / INTERPRETER
VERSION = (ROOT / ".python-version").read_text().strip()


def create_environment() -> None:
    """Make `.venv` with the Python that the libraries are built for, which uv finds or downloads."""
    if PYTHON.exists():
        pip = subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True)
        if f"(python {VERSION})".encode() in pip.stdout:
            return
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        helper = Path(folder) / INTERPRETER
        set_up(helper, "pip", "install", "--quiet", "uv")
        set_up(helper, "uv", "venv", "--quiet", "--clear", "--seed", "--python", VERSION, ".venv")


def set_up(python: Path, *command: str) -> None:
    if subprocess.call([python, "-m", *command], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; the message above says why. Run this again to retry.")


def install(extras: str) -> None:
    """Install, unless that was done for this very list of dependencies."""
    wanted = hashlib.sha256(VERSION.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ROOT / ".venv" / f"installed{extras}"
    done = [stamp] if extras else stamp.parent.glob("installed*")
    if any(path.exists() and path.read_text() == wanted for path in done):
        return
    print("Installing ownwords into .venv; this takes a minute or two, once.", file=sys.stderr)
    create_environment()
    set_up(PYTHON, "pip", "install", "-e", f".{extras}")
    stamp.write_text(wanted)


def main() -> None:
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
