#!/bin/sh
# Runs in the build container, in the source folder: freeze.sh OUT PART_MEGABYTES
# It leaves the full bundle in OUT/full, and the slim one in OUT/slim.zip.
set -eu
prefix=/opt/unriddle
export PATH="$prefix/bin:$PATH" LD_LIBRARY_PATH="$prefix/lib" LC_ALL=C.UTF-8
export PYTHONHASHSEED=0 SOURCE_DATE_EPOCH=1700000000 PIP_NO_INDEX=1 PIP_NO_COMPILE=1 PIP_ROOT_USER_ACTION=ignore
# conda-forge's compiler binds the kernels to glibc 2.17, whatever the base image has.
export CC=x86_64-conda-linux-gnu-gcc CFLAGS="-ffile-prefix-map=$PWD=."
export LDSHARED="$CC -shared" LDFLAGS=-Wl,--build-id=none

pip install --quiet --no-deps --require-hashes --find-links wheels -r build/bundle-wheels.txt
python -c 'import sys, torch; sys.exit(None if torch.__version__.endswith("+cpu") else "torch is not the CPU build")'
pip install --quiet --no-deps --no-build-isolation --ignore-requires-python .

mkdir -p "$1"
for flavour in slim full; do
    FLAVOUR=$flavour pyinstaller --log-level ERROR --noconfirm --distpath /tmp --workpath "/tmp/work-$flavour" \
        packaging/unriddle.spec
done
[ ! -d pretrained ] || python packaging/quantize.py pretrained /tmp/full/_internal/pretrained

# Checks the frozen folder $1 against the glibc $2, tries it, and writes its licences to the folder $3.
finish() {
    python packaging/elf.py "$1" "$2"
    mkdir -p "$3"
    python packaging/licences.py "$1" >"$3/LICENCES.txt"
    python packaging/layers.py "$1"
    model=
    [ ! -d "$1/_internal/pretrained" ] || model=$1/_internal/pretrained
    LD_LIBRARY_PATH=$1/_internal "$1/unriddle" unriddle fill --effort deep --lm "$model" 'the _at' >/dev/null 2>/tmp/said ||
        { cat /tmp/said >&2 && exit 1; }
}
finish /tmp/slim 2.17 /tmp/zipped
finish /tmp/full 2.28 "$1/full"
python packaging/archive.py /tmp/slim /tmp/zipped "$2" 2.17 "$1/slim.zip"
python packaging/archive.py /tmp/full "$1/full" "$2" 2.28
