"""What the word list may change, and what it may not, on made-up frames."""

from string import ascii_lowercase

import pytest

from sketchd.protocol import SURE_TEXT
from sketchd.text.ctc import BLANK
from sketchd.text.decoding import decode
from sketchd.text.language import Language, english
from sketchd.text.spelling import plain


@pytest.fixture(scope="module")
def read():
    """Each argument is some certain characters, or the probabilities of one character."""
    language = english()

    def decoded(*parts):
        choices = [
            each for part in parts for each in ([part] if isinstance(part, dict) else ({c: 1} for c in part))
        ]
        return decode([frame for each in choices for frame in ({BLANK: 1e-4} | each, {BLANK: 1})], language)

    return decoded


def test_a_common_word_wins_where_the_network_is_in_doubt(read):
    assert read("o", {"n": 0.8, "u": 0.2}, "tput").text == "output"
    assert read("hell", {"0": 0.6, "o": 0.4}).text == "hello"


@pytest.mark.parametrize(
    "text", ["x1", "i=i+1", "10.50", "T[i]", "best_err", "getName", "Eingabe", "straße", "开始", "αβ"]
)
def test_what_the_network_is_sure_of_is_left_alone(read, text):
    assert read(text).text == text


def test_a_digit_is_not_made_a_letter(read):
    assert read("x", {"1": 0.9, "i": 0.1}).text == "x1"
    assert read("1", {"0": 0.6, "o": 0.4}, "5").text == "105"


def test_the_word_decides_a_doubtful_case(read):
    assert read("cl", {"O": 0.9, "o": 0.1}, "se").text == "close"
    assert read("CL", {"o": 0.9, "O": 0.1}, "SE").text == "CLOSE"
    assert read({"C": 0.6, "c": 0.4}, "lose").text == "Close"


def test_an_accent_is_kept_and_doubt_about_it_makes_the_word_unsure(read):
    assert read("r", {"ô": 0.9, "o": 0.1}, "le").text == "rôle"
    assert read("role").confidence >= SURE_TEXT > read("r", {"ô": 0.1, "o": 0.9}, "le").confidence


def test_two_likely_words_are_unsure_but_doubt_of_case_or_spaces_is_not(read):
    assert read("s", {"t": 0.5, "h": 0.5}, "op").confidence < 0.6
    assert read({"s": 0.5, "S": 0.5}, "top", {" ": 0.5, BLANK: 0.5}, "it").confidence >= SURE_TEXT


def test_a_lone_character_is_unsure_if_any_tick_or_ring_would_look_like_it(read):
    assert max(read("1").confidence, read("O").confidence) < SURE_TEXT
    assert min(read("10").confidence, read("N").confidence) >= SURE_TEXT


def test_spaces_alone_are_no_text(read):
    assert read("  ") is None
    assert read(" a  b ").text == "a b"


def test_typographic_forms_become_those_of_a_keyboard():
    assert "".join(map(plain, "\u2019\u201c\uff1f\uff21\u3000²é")) == "'\"?A ²é"


@pytest.mark.parametrize("word", ["a", "an", "ant", "zq"])
def test_a_word_either_goes_on_or_ends(word):
    language = Language({"an": 5, "ant": 2, "and": 9, "be": 1})
    goes_on = sum(language.probability(word, letter) for letter in ascii_lowercase + "ß")
    ends = language.probability(word, " ") / 0.6  # the chance of a space after a word
    assert goes_on + ends == pytest.approx(1, rel=0, abs=1e-9)
