#!/bin/sh
# Runs @COMMAND@ from the archive parts beside this file, unpacking them once into a private cache.
# UNRIDDLE_CACHE chooses where. Nothing is printed on success.
# PyTorch and the pretrained model have parts of their own. When the program first needs those, it runs this file
# again, with its own folder in UNRIDDLE_UNPACK_INTO.

unset LD_LIBRARY_PATH PYTHONHOME PYTHONPATH TAR_OPTIONS GZIP CDPATH
PATH=${PATH:+$PATH:}/usr/bin:/bin
command='@COMMAND@'
release='@RELEASE@' # named by content, so a folder of this name never needs replacing
glibc='@GLIBC@'
needed_kb='@KILOBYTES@' # for all of it
neural_kb='@NEURAL_KILOBYTES@'
parts='@PARTS@' # a line for each: checksum, size, name
neural_parts='@NEURAL_PARTS@'

fail() {
    printf '%s: %s\n' "$command" "$1" >&2
    exit 1
}

# Whether nobody but this user and the system's owner can change what the path $1 leads to. A sticky folder
# such as /tmp counts, because others cannot rename what we own in it. $1 must hold no symbolic link.
guarded() {
    folder=$1
    set -- /
    while [ -n "$folder" ]; do
        set -- "$@" "$folder"
        folder=${folder%/*}
    done
    system=
    for entry in $(stat -c %u:%a -- "$@" 2>/dev/null || echo none:777); do
        owner=${entry%:*} mode=0${entry#*:}
        system=${system:-$owner}
        [ "$owner" = "$user" ] || [ "$owner" = "$system" ] || return 1
        [ $((mode & 022)) = 0 ] || [ $((mode & 01000)) != 0 ] || return 1
    done
}

# Whether the cache $1 holds this release, as ours. It only ever appears whole, by a rename.
# shellcheck disable=SC3067 # dash, bash and BusyBox all have -O
ready() {
    [ -x "$1/$release/unriddle" ] && [ -O "$1/$release" ] && [ ! -L "$1/$release" ] &&
        real=$(cd -P -- "$1" && pwd) && guarded "$real/$release"
}

# Calls $1 with each possible cache, best first, until one succeeds.
first_cache() {
    for cache in "${UNRIDDLE_CACHE:-}" "${XDG_CACHE_HOME:+$XDG_CACHE_HOME/unriddle}" "${HOME:+$HOME/.cache/unriddle}" \
        "${TMPDIR:-/tmp}/unriddle-$user" "/tmp/unriddle-$user" "/var/tmp/unriddle-$user" "/dev/shm/unriddle-$user"; do
        [ -n "$cache" ] && "$1" "$cache" && return
    done
    return 1
}

check_system() {
    for tool in cat df flock gzip mv readlink sha256sum stat tar uname; do
        command -v "$tool" >/dev/null || fail "the program $tool is missing, and the first run needs it"
    done
    machine="$(uname -s) $(uname -m)"
    [ "$machine" = "Linux x86_64" ] || fail "this bundle is for Linux x86_64, and this machine is $machine"
    libc=$(getconf GNU_LIBC_VERSION 2>/dev/null)
    minor=${libc#glibc 2.}
    [ "${minor%%.*}" -ge "${glibc#2.}" ] 2>/dev/null ||
        fail "this bundle needs glibc $glibc or later, and this system has ${libc:-none}"
}

# Checks the parts that $1 lists.
check_parts() {
    # shellcheck disable=SC2086 # split into fields on purpose
    set -- $1
    while [ $# -gt 0 ]; do
        [ -f "$here/$3" ] || fail "the part $3 is missing from $here"
        [ -r "$here/$3" ] || fail "the part $3 cannot be read"
        [ "$(stat -L -c %s -- "$here/$3")" -ge "$2" ] || fail "the part $3 is cut short; copy it again"
        [ "$(sha256sum <"$here/$3")" = "$1  -" ] || fail "the part $3 has been altered; copy it again"
        shift 3
    done
}

# Unpacks the parts $2 as the folder $1 by way of $staging, if the disk has $3 kilobytes free and the parts $4 are sound
# too. Fails with 2 for lack of room, and with 3, having said why, for a bad part.
unpack() {
    free_kb=$(df -Pk -- "$staging" | { read -r _ && read -r _ _ _ free _ && echo "$free"; })
    [ "${free_kb:-$3}" -ge "$3" ] || return 2
    (check_parts "$2") 2>&8 || return 3
    (check_parts "$4") 2>&8 & # on another core, as these are the large ones
    printf '%s\n' "$2" | while read -r _ _ name; do cat -- "$here/$name"; done | tar -xzf - --no-same-owner -C "$staging"
    unpacked=$?
    wait $! || return 3
    [ $unpacked = 0 ] || return 2
    chmod 700 "$staging" && mv -T -- "$staging" "$1"
}

# Makes $staging, beside the folder $1 that is to be, with the lock held.
stage() {
    staging=$1.partial
    rm -rf -- "$staging" # under the lock, this can only be what a killed run left
    [ ! -e "$1" ] && [ ! -L "$1" ] && mkdir -- "$staging"
}

fill() {
    ready "$1" && return # another first run got there while we waited
    stage "$1/$release" || return 1
    # On a noexec mount even a file with its run bit set does not test as runnable.
    : >"$staging/probe" && chmod +x "$staging/probe" && [ -x "$staging/probe" ] && rm "$staging/probe" || return 1
    unpack "$1/$release" "$parts" "$needed_kb" "$neural_parts"
}

fill_neural() {
    [ -d "$1/neural" ] || { stage "$1/neural" && unpack "$1/neural" "$neural_parts" "$neural_kb" ""; }
}

# Calls $1 on the folder $2 with that folder's lock held, and leaves no staging folder behind.
locked() (
    staging=
    trap '[ -z "$staging" ] || rm -rf -- "$staging"' EXIT
    trap 'exit 130' HUP INT TERM
    exec 9<"$2" && flock 9 && "$1" "$2"
) 8>&2 2>/dev/null

install_in() {
    ready "$1" && return
    # Remember the outermost folder that we create, to leave nothing behind if this cache will not do.
    made='' folder=$1
    while [ -n "$folder" ] && [ ! -e "$folder" ]; do
        made=$folder
        case $folder in */*) folder=${folder%/*} ;; *) folder= ;; esac
    done
    mkdir -p -- "$1" 2>/dev/null && real=$(cd -P -- "$1" 2>/dev/null && pwd) && guarded "$real" && locked fill "$real"
    status=$?
    [ $status != 0 ] || return 0
    folder=$1
    while [ -n "$made" ] && rmdir -- "$folder" 2>/dev/null && [ "$folder" != "$made" ]; do folder=${folder%/*}; done
    case $status in
    2) full=${full:-$1} ;;
    3) exit 1 ;;
    130) exit 130 ;;
    esac
    return 1
}

find_parts() {
    umask 077
    here=$(readlink -f -- "$0")
    here=${here%/*}
}

install_neural() {
    find_parts
    [ "${1##*/}" = "$release" ] || fail "the bundle in $here was replaced while it ran"
    locked fill_neural "$1"
    status=$?
    [ $status != 2 ] || fail "the disk is full: $1 needs $((neural_kb / 1024)) MB more"
    [ $status != 1 ] || fail "cannot write in $1"
    exit $status
}

install() (
    find_parts
    full=''
    check_system
    first_cache install_in && exit
    [ -z "$full" ] || fail "the disk is full: $full needs $((needed_kb / 1024)) MB; UNRIDDLE_CACHE chooses another folder"
    fail "found no folder that is private, writable and allows programs to run; set UNRIDDLE_CACHE to one"
)

[ -z "${UNRIDDLE_UNPACK_INTO:-}" ] || install_neural "$UNRIDDLE_UNPACK_INTO"
user=$(id -u)
if ! { [ -z "${UNRIDDLE_CACHE:-}" ] && first_cache ready; } && ! ready "${UNRIDDLE_CACHE:-/dev/null}"; then
    install </dev/null || exit
    first_cache ready || fail "the cache vanished while it was being filled"
fi
LD_LIBRARY_PATH=$real/$release/_internal
case $0 in /*) UNRIDDLE_LAUNCHER=$0 ;; *) UNRIDDLE_LAUNCHER=$PWD/$0 ;; esac
[ ! -d "$LD_LIBRARY_PATH/pretrained" ] || export UNRIDDLE_LM="${UNRIDDLE_LM-$LD_LIBRARY_PATH/pretrained}"
export LD_LIBRARY_PATH UNRIDDLE_LAUNCHER
exec "$real/$release/unriddle" "$command" "$@"
