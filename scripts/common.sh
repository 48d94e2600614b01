# shellcheck shell=sh
# Sourced by the other scripts: where the project is, and how its environment is made.

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
torch_index=${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}

die() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

# PyPI's PyTorch for Linux brings gigabytes of CUDA, so the CPU build goes in first if its index can be reached.
prefer_cpu_torch() {
    "$venv/bin/pip" install --no-deps --retries 0 --index-url "$torch_index" \
        "$(grep '^torch==' "$root/build/run.txt")" >/dev/null 2>&1 ||
        echo "PyTorch's CPU build is not to be had from $torch_index; taking PyPI's, which is larger" >&2
}

is_recent() {
    "$1" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 15))'
}

# Whether the step $1 has not been done since any of the other arguments changed.
stale() {
    stamp=$venv/$1.done
    shift
    [ ! -e "$stamp" ] || [ -n "$(find "$@" -newer "$stamp" | head -n 1)" ]
}

# Installs the locked packages of each group named, and compiles the kernels if they are out of date.
environment() {
    if [ ! -x "$venv/bin/pip" ] || ! is_recent "$venv/bin/python"; then
        is_recent "${PYTHON:-python3}" || die "needs Python 3.15 or later; PYTHON names another interpreter"
        "${PYTHON:-python3}" -m venv --clear "$venv" ||
            die "cannot make a virtual environment; on Debian, install python3-venv"
    fi
    for group in "$@"; do
        stale "$group" "$root/build/$group.txt" || continue
        echo "Installing the packages of build/$group.txt into .venv" >&2
        [ "$group" != run ] || prefer_cpu_torch
        "$venv/bin/pip" install --quiet -r "$root/build/$group.txt" || die "pip failed"
        touch "$venv/$group.done"
    done
    if stale kernels "$root/setup.py" "$root/pyproject.toml" "$root/src/unriddle/kernels" "$root/src/unriddle/lm" \
        "$root/src/unriddle/neural/word_lstm.py" \
        \( -name '*.py' -o -name '*.pxd' -o -name '*.toml' \); then
        echo "Compiling the kernels" >&2
        "$venv/bin/pip" install --quiet --no-deps --no-build-isolation --editable "$root" >&2 ||
            die "cannot compile the kernels, which needs a C compiler and Python's headers"
        touch "$venv/kernels.done"
    fi
    # Compiling the source at every start, where Python is told not to keep its bytecode, takes as long as a search.
    if stale bytecode "$root/src" -name '*.py'; then
        "$venv/bin/python" -m compileall -q "$root/src" >&2 && touch "$venv/bytecode.done"
    fi
    PATH=$venv/bin:$PATH
}
