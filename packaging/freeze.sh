#!/bin/sh
# Runs in the build container, in the source folder: freeze.sh OUT PART_MEGABYTES
set -eu
prefix=/opt/unriddle
export PATH="$prefix/bin:$PATH" LD_LIBRARY_PATH="$prefix/lib" LC_ALL=C.UTF-8
export PYTHONHASHSEED=0 SOURCE_DATE_EPOCH=1700000000 PIP_NO_INDEX=1 PIP_NO_COMPILE=1 PIP_ROOT_USER_ACTION=ignore
# conda-forge's compiler binds the kernels to glibc 2.28, whatever the base image has.
export CC=x86_64-conda-linux-gnu-gcc CFLAGS="-ffile-prefix-map=$PWD=."
export LDSHARED="$CC -shared" LDFLAGS=-Wl,--build-id=none

pip install --quiet --no-deps --require-hashes --find-links wheels -r build/bundle-wheels.txt
python -c 'import sys, torch; sys.exit(None if torch.__version__.endswith("+cpu") else "torch is not the CPU build")'
pip install --quiet --no-deps --no-build-isolation .
pyinstaller --log-level ERROR --noconfirm --distpath /tmp --workpath /tmp/work packaging/unriddle.spec
python packaging/elf.py /tmp/frozen
LD_LIBRARY_PATH=/tmp/frozen/_internal /tmp/frozen/unriddle unriddle fill --effort deep 'the _at' >/dev/null 2>/tmp/said ||
    { cat /tmp/said >&2 && exit 1; }
mkdir -p "$1"
python packaging/licences.py /tmp/frozen >"$1/LICENCES.txt"
python packaging/archive.py /tmp/frozen "$1" "$2"
