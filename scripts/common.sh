# shellcheck shell=sh
# Sourced by the other scripts: where the project is, and how its environment is made.

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv

die() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    exit "${2:-1}"
}

# Runs pip with its configured sources or, if they lack the CPU build of torch, with PyTorch's own index too.
pip_with_torch() {
    "$@" >/dev/null 2>&1 || "$@" --extra-index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" >&2
}

# Whether the step $1 has not been done since any of the other arguments changed.
stale() {
    stamp=$venv/$1.done
    shift
    [ ! -e "$stamp" ] || [ -n "$(find "$@" -newer "$stamp" | head -n 1)" ]
}

# Installs the locked packages of each group named, and compiles the kernels if they are out of date.
environment() {
    if [ ! -x "$venv/bin/pip" ]; then
        "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            die "needs Python 3.11 or later; PYTHON names another interpreter"
        "${PYTHON:-python3}" -m venv "$venv" || die "cannot make a virtual environment; on Debian, install python3-venv"
    fi
    for group in "$@"; do
        stale "$group" "$root/build/$group.txt" || continue
        echo "Installing the packages of build/$group.txt into .venv" >&2
        pip_with_torch "$venv/bin/pip" install --quiet -r "$root/build/$group.txt" || die "pip failed"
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
