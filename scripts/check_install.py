"""Install ownwords in a clean environment outside the checkout, then serve the page and recognise speech.

    python scripts/check_install.py wheel git

`git` installs the last commit. Needs uv and espeak-ng.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
GRAMMAR = "language: en\nintents: {help: {data: [{sentences: [call for help]}]}}\n"


def install(source: str, folder: Path) -> Path:
    package = f"ownwords @ git+{ROOT.as_uri()}"
    if source == "wheel":
        # This builds the source distribution first, and the wheel from that.
        subprocess.run([*UV, "build", "--out-dir", folder, ROOT], check=True)
        package = str(next(folder.glob("*.whl")))
    subprocess.run([*UV, "venv", "--python", sys.executable, folder / "env"], check=True)
    subprocess.run([*UV, "pip", "install", "--python", folder / "env", package], check=True)
    return folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "ownwords"


def check_recognition(ownwords: Path) -> None:
    clips = {"taught": ("zibble wop", 160), "again": ("zibble wop", 150), "written": ("call for help", 160)}
    for name, (words, speed) in clips.items():
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", str(speed), "-w", f"{name}.wav", words], check=True)
    Path("device.yaml").write_text("frames: {ring: {}, help: {}}")
    Path("grammar.yaml").write_text(GRAMMAR)
    Path("demos.jsonl").write_text('{"audio": "taught.wav", "frame": "ring"}')
    subprocess.run([ownwords, "learn", "profile", "demos.jsonl", "--device", "device.yaml"], check=True)
    options = ["--profile", "profile", "--grammar", "grammar.yaml", "--json"]
    lines = subprocess.check_output(
        [ownwords, "recognize", "again.wav", "written.wav", *options]
    ).splitlines()
    if [json.loads(line)["frame"] for line in lines] != ["ring", "help"]:
        sys.exit(f"misheard: {lines}")


def check_page(ownwords: Path) -> None:
    """Every file of the page in the checkout must be served by the installed copy."""
    static = ROOT / "src/ownwords/web/static"
    paths = [f"static/{path.relative_to(static).as_posix()}" for path in static.rglob("*.*")]
    command = [ownwords, "serve", "--profile", "profile", "--port", "0", "--no-open", "--no-key"]
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = next(found[0] for line in server.stdout if (found := re.search(r"http://[^/\s]+", line)))
            for path in ("", "api/words", *paths):
                if not fetch(f"{page}/{path}").read():
                    sys.exit(f"/{path} is empty")
        finally:
            server.terminate()


def main() -> None:
    if not (sources := sys.argv[1:]) or set(sources) - {"wheel", "git"}:
        sys.exit(__doc__)
    for source in sources:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            ownwords = install(source, Path(folder))
            check_recognition(ownwords)
            check_page(ownwords)
            os.chdir(ROOT)
        print(f"Installed from {source}, it recognises speech and serves the page.")


if __name__ == "__main__":
    main()
