#!/usr/bin/env bash
# Unpack conda-forge's Python for 64-bit ARM into FOLDER, with this project's dependencies, and write FOLDER/python,
# which runs it under qemu-user. It needs Debian with qemu-user-static, micromamba and uv.
set -euo pipefail
mkdir -p "${1:?usage: aarch64_python.sh FOLDER}"
folder=$(realpath "$1")
project=$(realpath "$(dirname "$0")/..")

mkdir -p "$folder"/apt/{lists,archives}/partial
touch "$folder/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$folder/apt"
    -o Dir::State::status="$folder/apt/status" -o Dir::Cache="$folder/apt")
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends libstdc++6 libgomp1
for package in "$folder"/apt/archives/*.deb; do
    dpkg-deb -x "$package" "$folder/root"
done

version=$(<"$project/.python-version")
micromamba create -qy -p "$folder/conda" -c conda-forge --platform linux-aarch64 --no-pyc "python=$version"
uv pip install -q --target "$folder/packages" --only-binary :all: --python-version "$version" \
    --python-platform aarch64-manylinux_2_36 -r "$project/pyproject.toml"

# A Raspberry Pi 4's processor. Debian 12's qemu would show the host's, on which ONNX Runtime crashes.
mkdir -p "$folder/root/proc"
for ((core = 0; core < $(nproc --all); core++)); do
    printf '%s\t: %s\n' processor "$core" Features "fp asimd evtstrm crc32 cpuid" "CPU implementer" 0x41 \
        "CPU architecture" 8 "CPU variant" 0x0 "CPU part" 0xd08 "CPU revision" 3
    echo
done >"$folder/root/proc/cpuinfo"

cat >"$folder/python" <<END
#!/bin/sh
export PYTHONPATH="$project/src:$folder/packages" NUMBA_CACHE_DIR="$folder/numba"
unset PYTHONDONTWRITEBYTECODE
exec qemu-aarch64-static -cpu cortex-a72 -L "$folder/root" "$folder/conda/bin/python" "\$@"
END
chmod +x "$folder/python"
