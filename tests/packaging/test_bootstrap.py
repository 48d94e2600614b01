"""The launchers, around a stand-in for the frozen program that reports how it was started."""

import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.uname()[::4] != ("Linux", "x86_64"), reason="the bundle is for Linux on x86-64")

PACKAGING = Path(__file__).parents[2] / "packaging"
PROGRAM = """#!/bin/sh
printf '%s\\n' "$0" "$PWD" "${PYTHONPATH:-}${PYTHONHOME:-}" "$LD_LIBRARY_PATH" "$@"
cat
[ "$2" != die ] || kill -TERM $$
exit 7
"""


def can_mount():
    return shutil.which("unshare") and subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode == 0


needs_mounts = pytest.mark.skipif(not can_mount(), reason="needs mount namespaces")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs to give files away")


class Site:
    """An uploaded bundle, a home and a temporary folder."""

    def __init__(self, folder):
        self.folder, self.bundle, self.home, self.tmp = folder, folder / "my upload", folder / "home", folder / "tmp"
        frozen = folder / "frozen"
        for each in (frozen / "_internal", self.home, self.tmp):
            each.mkdir(parents=True, mode=0o755)
        (frozen / "unriddle").write_text(PROGRAM)
        (frozen / "unriddle").chmod(0o755)
        (frozen / "_internal/data").write_bytes(random.Random(0).randbytes(250_000))
        (frozen / "neural").mkdir()
        (frozen / "neural/weights").write_bytes(random.Random(1).randbytes(150_000))
        subprocess.run([sys.executable, PACKAGING / "archive.py", frozen, self.bundle, "0.1", "2.28"], check=True)
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "TMPDIR": str(self.tmp), "LC_ALL": "C"}

    def start(self, *arguments, launcher=None, mount=None, **changes):
        environment = {name: str(value) for name, value in (self.environment | changes).items() if value is not None}
        before = ["unshare", "-rm", "sh", "-c", f'{mount} && exec "$@"', "sh"] if mount else []
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*before, launcher or self.bundle / "decode-cli", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=environment, text=True, start_new_session=True, **pipes)

    def answers(self, **changes):
        """The cache that it ran from."""
        process = self.start(**changes)
        output, errors = process.communicate()
        assert (process.returncode, errors) == (7, "")
        return Path(output.split("\n")[0]).parents[1]

    def complaint(self, **changes):
        process = self.start(**changes)
        output, errors = process.communicate()
        assert (process.returncode, output, errors.count("\n")) == (1, "", 1)
        assert not [*self.home.iterdir(), *self.tmp.iterdir()]
        return errors

    def mock(self, tool, script):
        (self.folder / "bin").mkdir(exist_ok=True)
        (self.folder / "bin" / tool).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / tool).chmod(0o755)
        return f"{self.folder / 'bin'}:/usr/bin:/bin"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def test_the_program_gets_what_the_launcher_got(site):
    junk = dict.fromkeys(["PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH"], "/junk")
    for _ in ("first run", "later run"):
        process = site.start(" a  b ", "", "$x *", **junk)
        program, *rest = process.communicate("input")[0].split("\n")
        libraries = str(Path(program).with_name("_internal"))
        assert rest == [str(site.folder), "", libraries, "decode-cli", " a  b ", "", "$x *", "input"]
    process = site.start("die")
    process.communicate()
    assert process.returncode == -signal.SIGTERM


def test_it_unpacks_once_into_a_private_folder(site):
    cache = site.answers()
    assert cache == site.home / ".cache/unriddle"
    assert [path.stat().st_mode & 0o777 for path in cache.iterdir()] == [0o700]
    assert site.answers(PATH=site.mock("tar", "exit 1")) == cache
    assert site.answers(UNRIDDLE_CACHE=site.folder / "my cache") == site.folder / "my cache"


def test_through_a_link_and_without_run_bits(site):
    (site.folder / "link").symlink_to(site.bundle / "decode-cli")
    for path in site.bundle.iterdir():
        path.chmod(0o555 if path.name == "decode-cli" else 0o444)
    site.answers(launcher=site.folder / "link")
    assert subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=site.bundle).returncode == 0


def test_without_a_home(site):
    assert site.answers(HOME=None).parent == site.tmp


@needs_mounts
@pytest.mark.parametrize("option", ["ro", "noexec"])
def test_with_a_home_that_will_not_do(site, option):
    mount = f"mount -t tmpfs -o {option},mode=755 none home && mount --bind -o ro 'my upload' 'my upload'"
    assert site.answers(mount=mount).parent == site.tmp


@needs_root
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_what_another_user_owns_is_never_run(site, depth):
    (release,) = site.answers().iterdir()
    os.chown([release, *release.parents][depth], 4321, 4321)
    assert site.answers().parent == site.tmp


def test_what_anyone_could_have_written_is_never_run(site):
    site.answers().chmod(0o777)
    assert site.answers().parent == site.tmp


def test_the_neural_parts_are_unpacked_only_when_asked_for_and_checked_again(site):
    (release,) = site.answers().iterdir()
    assert not (release / "neural").exists()
    part = site.bundle / "unriddle-neural.tar.gz.00"
    sound = part.read_bytes()
    part.write_bytes(sound[::-1])
    assert f"{part.name} has been altered" in site.start(UNRIDDLE_UNPACK_INTO=release).communicate()[1]
    assert {path.name for path in release.iterdir()} == {"unriddle", "_internal"}
    part.write_bytes(sound)
    runs = [site.start(UNRIDDLE_UNPACK_INTO=release) for _ in range(4)]
    assert [(run.communicate(), run.returncode) for run in runs] == [(("", ""), 0)] * 4
    assert (release / "neural/weights").stat().st_size == 150_000


def test_the_bytes_do_not_depend_on_the_machine(site, tmp_path):
    frozen = shutil.copytree(site.folder / "frozen", tmp_path / "elsewhere", copy_function=shutil.copy)
    (frozen / "_internal/data").chmod(0o660)
    for name, folder in (("a", site.folder / "frozen"), ("b", frozen)):
        arguments = [folder, tmp_path / name, "0.1", "2.17", tmp_path / f"{name}.zip"]
        subprocess.run(
            [sys.executable, PACKAGING / "archive.py", *arguments], env={"PATH": "", "TZ": f"{name}bc+5"}, check=True
        )
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()


def test_eight_first_runs_at_once(site):
    path = site.mock("tar", f'echo >>"{site.folder}/unpacked"; exec /bin/tar "$@"')
    runs = [site.start(PATH=path) for _ in range(8)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 7)] * 8
    assert (site.folder / "unpacked").read_text() == "\n"


def test_after_a_first_run_was_killed(site):
    site.start(PATH=site.mock("tar", 'head -c 150000 | /bin/tar "$@"; kill -KILL 0')).communicate()
    assert list(site.home.rglob("*.partial"))
    assert len(list(site.answers().iterdir())) == 1


@pytest.mark.parametrize(
    ("harm", "cause"),
    [(None, "is missing"), (lambda data: data[:-1], "is cut short"), (lambda data: data[::-1], "has been altered")],
)
@pytest.mark.parametrize("name", ["unriddle.tar.gz.01", "unriddle-neural.tar.gz.01"])
def test_a_bad_part_is_named(site, harm, cause, name):
    part = site.bundle / name
    part.write_bytes(harm(part.read_bytes())) if harm else part.unlink()
    assert f"{part.name} {cause}" in site.complaint()


@pytest.mark.parametrize(
    ("tool", "script", "cause"),
    [
        ("df", "echo; echo disk 9 9 0", "the disk is full"),
        ("tar", '/bin/tar "$@"; echo No space left on device >&2; exit 2', "the disk is full"),
        ("getconf", "echo glibc 2.27", "needs glibc 2.28 or later, and this system has glibc 2.27"),
        ("uname", "echo aarch64", "is for Linux x86_64"),
    ],
)
def test_an_unfit_system_is_named(site, tool, script, cause):
    assert cause in site.complaint(PATH=site.mock(tool, script))


@pytest.mark.parametrize(
    ("source", "flags", "cause"),
    [("getpid", ["-L.", "-lother"], "needs libother.so"), ("closefrom", [], "needs glibc 2.34")],
)
def test_the_build_refuses_what_an_old_system_lacks(tmp_path, source, flags, cause):
    if source == "closefrom" and tuple(map(int, os.confstr("CS_GNU_LIBC_VERSION").split()[1].split("."))) < (2, 34):
        pytest.skip("needs glibc 2.34")
    (tmp_path / "frozen").mkdir()
    (tmp_path / "a.c").write_text(f"int {source}(); int call(void) {{ return {source}(); }}")
    for output, extra in (("libother.so", []), ("frozen/liba.so", ["-Wl,--no-as-needed", *flags])):
        subprocess.run(["cc", "-shared", "-fPIC", "a.c", "-o", output, *extra], cwd=tmp_path, check=True)
    done = subprocess.run(
        [sys.executable, PACKAGING / "elf.py", tmp_path / "frozen", "2.28"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert cause in done.stderr
