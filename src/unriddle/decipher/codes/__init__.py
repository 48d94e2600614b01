"""The steps that need no search. To add one, write a `Code` and list it here."""

from unriddle.decipher.codes.bases import Base32, Base64, Base85
from unriddle.decipher.codes.code import Code
from unriddle.decipher.codes.escapes import Backslashes, Entities, Percent
from unriddle.decipher.codes.keyboards import HandsMoved, OtherKeyboard
from unriddle.decipher.codes.letter_codes import Bacon, Morse, NumberedLetters, Polybius
from unriddle.decipher.codes.numerals import Numerals
from unriddle.decipher.codes.rotations import AsciiShift, Backwards, Rot5, Rot47, WordsBackwards

BACKWARDS, ROT5 = Backwards(), Rot5()

# These fit only a text of their own shape, and make it shorter.
CODES: tuple[Code, ...] = (
    Base64(),
    Base32(),
    Base85(),
    Numerals("hex", 16),
    Numerals("decimal", 10),
    Numerals("octal", 8),
    Numerals("binary", 2),
    Percent(),
    Backslashes(),
    Entities(),
    Morse(),
    Bacon("bacon", "AB"),
    Bacon("five-bit", "01"),
    NumberedLetters(),
    Polybius(),
)
# These fit any text, and may lie around a code or a cipher.
TURNS: tuple[Code, ...] = (BACKWARDS, Rot47())
# These fit any text too, and are looked for only over plain text.
REKEYINGS: tuple[Code, ...] = (WordsBackwards(), AsciiShift(), HandsMoved(), OtherKeyboard(), ROT5)
