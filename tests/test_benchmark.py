import subprocess
import sys
from pathlib import Path


def benchmark(*arguments):
    scripts = Path(__file__).parents[1] / "scripts"
    return subprocess.run([sys.executable, "-m", "measure", *arguments], cwd=scripts, capture_output=True, text=True)


def test_accuracy_on_a_text_of_ones_own(data):
    options = ["--kind", "words", "--length", "400", "--cases", "2", "--set", "WORD_WEIGHT=0.8"]
    assert "| words | 400 | 0% | 100.0% |" in benchmark("accuracy", data / "story.txt", *options).stdout


def test_a_bad_setting_is_named(data):
    done = benchmark("accuracy", data / "story.txt", "--set", "WORD_WEIGHT")
    assert (done.returncode, "WORD_WEIGHT= takes" in done.stderr) == (2, True)


def test_it_takes_any_cipher_in_the_language_of_the_text(tmp_path):
    (tmp_path / "de.txt").write_text("Am Morgen standen die Leute wieder am Ufer und warteten auf das Boot. " * 3)
    shown = benchmark("accuracy", tmp_path / "de.txt", "--kind", "beaufort", "--length", "69", "--cases", "1").stdout
    assert ("Language: de" in shown, "| beaufort | 69 | 0% |" in shown) == (True, True)
