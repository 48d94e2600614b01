#!/bin/sh
# Runs @COMMAND@ from the archive parts beside this file, unpacking them once into a private cache.
# UNRIDDLE_CACHE chooses where. Nothing is printed on success.

unset LD_LIBRARY_PATH PYTHONHOME PYTHONPATH TAR_OPTIONS GZIP CDPATH
PATH=${PATH:+$PATH:}/usr/bin:/bin
command='@COMMAND@'
release='@RELEASE@' # named by content, so a folder of this name never needs replacing
needed_kb='@KILOBYTES@'
parts='@PARTS@' # a line for each: checksum, size, name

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
    case $libc in
    "" | "glibc 2."[0-9] | "glibc 2.1"[0-9] | "glibc 2.2"[0-7])
        fail "this bundle needs glibc 2.28 or later, and this system has ${libc:-none}"
        ;;
    esac
}

check_parts() {
    # shellcheck disable=SC2086 # split into fields on purpose
    set -- $parts
    while [ $# -gt 0 ]; do
        [ -f "$here/$3" ] || fail "the part $3 is missing from $here"
        [ -r "$here/$3" ] || fail "the part $3 cannot be read"
        [ "$(stat -L -c %s -- "$here/$3")" -ge "$2" ] || fail "the part $3 is cut short; copy it again"
        [ "$(sha256sum <"$here/$3")" = "$1  -" ] || fail "the part $3 has been altered; copy it again"
        shift 3
    done
}

joined() {
    printf '%s\n' "$parts" | while read -r _ _ name; do cat -- "$here/$name"; done
}

# Fills the cache $1, with its lock held. Fails with 2 for lack of room, and with 3, having said why, for a bad part.
fill() {
    ready "$1" && return # another first run got there while we waited
    staging=$1/$release.partial
    rm -rf -- "$staging" # under the lock, this can only be what a killed run left
    [ ! -e "$1/$release" ] && [ ! -L "$1/$release" ] && mkdir -- "$staging" || return 1
    # On a noexec mount even a file with its run bit set does not test as runnable.
    : >"$staging/probe" && chmod +x "$staging/probe" && [ -x "$staging/probe" ] && rm "$staging/probe" || return 1
    free_kb=$(df -Pk -- "$1" | { read -r _ && read -r _ _ _ free _ && echo "$free"; })
    [ "${free_kb:-$needed_kb}" -ge "$needed_kb" ] || return 2
    (check_parts) 2>&8 || return 3
    joined | tar -xzf - --no-same-owner -C "$staging" || return 2
    chmod 700 "$staging" && mv -T -- "$staging" "$1/$release"
}

install_in() {
    ready "$1" && return
    # Remember the outermost folder that we create, to leave nothing behind if this cache will not do.
    made='' folder=$1
    while [ -n "$folder" ] && [ ! -e "$folder" ]; do
        made=$folder
        case $folder in */*) folder=${folder%/*} ;; *) folder= ;; esac
    done
    mkdir -p -- "$1" 2>/dev/null && real=$(cd -P -- "$1" 2>/dev/null && pwd) && guarded "$real" && (
        staging=
        trap '[ -z "$staging" ] || rm -rf -- "$staging"' EXIT
        trap 'exit 130' HUP INT TERM
        exec 9<"$real" && flock 9 && fill "$real"
    ) 8>&2 2>/dev/null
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

install() (
    umask 077
    full=''
    here=$(readlink -f -- "$0")
    here=${here%/*}
    check_system
    first_cache install_in && exit
    [ -z "$full" ] || fail "the disk is full: $full needs $((needed_kb / 1024)) MB; UNRIDDLE_CACHE chooses another folder"
    fail "found no folder that is private, writable and allows programs to run; set UNRIDDLE_CACHE to one"
)

user=$(id -u)
if ! { [ -z "${UNRIDDLE_CACHE:-}" ] && first_cache ready; } && ! ready "${UNRIDDLE_CACHE:-/dev/null}"; then
    install </dev/null || exit
    first_cache ready || fail "the cache vanished while it was being filled"
fi
LD_LIBRARY_PATH=$real/$release/_internal
export LD_LIBRARY_PATH
exec "$real/$release/unriddle" "$command" "$@"
