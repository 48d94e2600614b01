import gzip

import pytest

import unriddle
from unriddle.lm.languages import installed
from unriddle.lm.pack import installed_folder

# A language model wrote these for the purpose.
TEXTS = {
    "de": "Am Morgen standen die Leute wieder am Ufer und warteten auf das Boot, das seit einer Woche nicht mehr kam.",
    "es": "Todos los vecinos esperaban en el puerto desde muy temprano, pero nadie quiso decir por que tardaba el barco.",
    "fr": "Les voyageurs attendaient sur le quai depuis le matin, mais personne ne voulait dire pourquoi le bateau tardait.",
    "it": "I viaggiatori aspettavano sul molo fin dal mattino, ma nessuno voleva dire perche la nave fosse in ritardo.",
    "la": "Nautae in portu diu exspectabant, sed nemo dicere volebat cur navis tam tarde ad insulam veniret atque rediret.",
    "pt": "Os viajantes esperavam no cais desde muito cedo, mas ninguem queria dizer por que o barco ainda nao tinha chegado.",
}
SPANISH_27 = "El ni\u00f1o y la se\u00f1ora esperaban en el puerto cada ma\u00f1ana, pero aquel a\u00f1o nadie quiso decir por que tardaba el barco."


def nearly(found, truth, letters):
    return len(letters(found)) == len(letters(truth)) and sum(map(str.__ne__, letters(found), letters(truth))) <= 2


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize(
    ("cipher", "layout"),
    [
        ("substitution", "words"),
        ("substitution", "unspaced"),
        ("caesar", "words"),
        ("vigenere", "unspaced"),
        ("columnar", "unspaced"),
        (["atbash", "base64"], "words"),
    ],
)
def test_the_language_is_found_under_any_family(language, cipher, layout, letters):
    result = unriddle.decode(unriddle.encode(TEXTS[language], cipher=cipher, layout=layout, language=language, seed=2))
    assert (result.language, result.solved) == (language, True)
    assert nearly(result.plaintext, TEXTS[language], letters), result.plaintext


@pytest.mark.parametrize("language", TEXTS)
def test_plain_text_stays_and_the_other_jobs_find_its_language(language):
    text = TEXTS[language]
    result = unriddle.decode(text)
    assert (result.plaintext, result.language, result.steps) == (text, language, ())
    assert unriddle.fill(f"{text[:20]}_{text[21:]}").plaintext == text
    words = unriddle.unshuffle(unriddle.shuffle(text)).plaintext.split()
    assert sum(map(str.__ne__, words, text.split())) <= 2, words


@pytest.mark.parametrize("seed", range(4))
def test_spanish_may_have_a_27th_letter(seed):
    result = unriddle.decode(unriddle.encode(SPANISH_27, language="es-27", seed=seed))
    assert (result.plaintext, result.language) == (SPANISH_27, "es")


@pytest.mark.parametrize(
    "text",
    [
        SPANISH_27,
        "F\u00fcr die M\u00e4nner und Frauen am Ufer war es sch\u00f6n, dass die F\u00e4hre wieder \u00fcber den Fluss kam.",
        "Fuer die Maenner und Frauen am Ufer war es schoen, dass die Faehre wieder ueber den Fluss kam.",
        TEXTS["la"].replace("v", "u"),
    ],
)
def test_other_spellings_and_accents_that_were_left_in_clear(text):
    key = "qwertyuiopasdfghjklzxcvbnm"
    table = str.maketrans("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", key + key.upper())
    assert unriddle.decode(text.translate(table)).plaintext == text


def test_a_shift_of_a_few_words_shows_its_language():
    result = unriddle.decode(unriddle.encode("Wo bist du gewesen", key=7))
    assert (result.plaintext, result.language) == ("Wo bist du gewesen", "de")


def test_a_named_language_is_the_only_one():
    text = unriddle.encode(TEXTS["de"])
    assert unriddle.decode(text, language="DE").plaintext == TEXTS["de"]
    assert unriddle.decode(text, language="en", time_limit=0.3).language == "en"
    with pytest.raises(unriddle.InputError, match=r"language takes auto or one of de, en, es"):
        unriddle.decode(text, language="xx")


def test_the_graders_function_tries_no_other_language(clean):
    text = unriddle.encode(TEXTS["de"], layout="course")
    assert (
        unriddle.course.decode(text, False)
        == unriddle.decode(text, layout="course", breakpoint=False, language="en").plaintext
    )


@pytest.mark.parametrize("name", [name for name in installed() if name != "en"])
def test_each_other_pack_is_small_and_calibrated(name):
    files = list((installed_folder() / name).iterdir())
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 3_000_000
    assert '"solved"' in (installed_folder() / name / "manifest.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("cipher", ["caesar", "atbash", "vigenere"])
def test_rule_keys_and_periods_count_27_letters(cipher):
    made = unriddle.puzzle(SPANISH_27, language="es-27", cipher=cipher, key={"vigenere": "puerto"}.get(cipher))
    assert unriddle.decode(made.ciphertext).plaintext == SPANISH_27
    assert unriddle.decode(made.ciphertext[:10], steps=made.steps).plaintext == SPANISH_27[:10]


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("\u00c9l tiene veinte a_os y vive en Espa\u00f1a con su ni\u00f1o", "\u00f1"),
        ("Die Br_cke ist sch\u00f6n und f\u00fcr Fu\u00dfg\u00e4nger ge\u00f6ffnet", "\u00fc"),
        ("Die Br_cke ist schon lange fur alle Leute geoffnet", "u"),
        ("Die Leute gehen \u00fcber die gro_e Br\u00fccke", "\u00df"),
        ("Eu n_o sei o que fazer", "\u00e3"),
    ],
)
def test_a_gap_gets_its_accent_unless_the_text_drops_them(text, hidden):
    result = unriddle.fill(text)
    assert (result.plaintext, sum(result.gaps[0].values())) == (text.replace("_", hidden), pytest.approx(1, abs=1e-3))


def test_shuffled_accents_go_back_where_they_belong():
    assert (
        unriddle.unshuffle("aL \u00f1onamat set\u00e1 ymu aalt", language="es").plaintext
        == "La monta\u00f1a est\u00e1 muy alta"
    )
    assert unriddle.unshuffle("\u00e9\u00e9t", language="fr", top=3).plaintext == "\u00e9t\u00e9"


def test_the_27th_letter_is_tried_however_well_the_text_reads_without_it():
    text = "Szb jfv gvnvi xfrwzwl xln vo kviil wvo evxrnl klijfv \u00f1fviwv z olh vcgizmlh."
    assert unriddle.decode(text).plaintext.startswith("Hay que tener cuidado con el perro del vecino porque muerde")
