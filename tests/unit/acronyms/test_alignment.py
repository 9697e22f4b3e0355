import random
from functools import cache

from medsift.annotation.acronyms.alignment import INITIAL_GAIN, INNER_GAIN, align
from medsift.annotation.acronyms.windows import Piece, read_characters, read_windows

WIDTH = 60


def test_a_phrase_is_cut_at_marks_digits_and_capitals():
    phrase = "of the (S)-betaGal 12-kinase"
    pieces = read_windows([phrase], len(phrase) + 2).pieces
    found = [
        (phrase[start - 1 :][:length], Piece(kind).name)
        for start, length, kind in zip(pieces.start, pieces.length, pieces.kind, strict=True)
    ]
    assert found == [
        *(("of", "LINKING"), ("the", "LINKING"), ("(", "ASIDE"), ("S", "ASIDE")),
        *(("beta", "NUMBER"), ("Gal", "PART"), ("12", "NUMBER"), ("kinase", "PART")),
    ]


def plain_best_gain(letters, text, gains, start):
    @cache
    def best(letter, column):
        if letter == len(letters) or column == len(text):
            return 0
        options = [best(letter + 1, column), best(letter, column + 1)]
        if letters[letter] == text[column]:
            options.append(gains.get(column, INNER_GAIN) + best(letter + 1, column + 1))
        return max(options)

    return best(0, start)


def test_alignments_gain_as_much_as_a_plain_recursion():
    chance = random.Random(0)
    phrases = ["".join(chance.choices("bcdgh  -", k=chance.randrange(40))) for _ in range(150)]
    shorts = ["".join(chance.choices("bcdgh", k=4)) for _ in phrases]
    windows = read_windows(phrases, WIDTH)
    pieces = windows.pieces
    found = align(read_characters(shorts, 4)[0], windows)
    assert len(found.window) > 200
    for window, first, columns in zip(found.window, found.first, found.column, strict=True):
        text, start = phrases[window].rjust(WIDTH - 1), pieces.start[first] % WIDTH
        here = pieces.window == window
        gains = dict(zip(pieces.start[here] % WIDTH, INITIAL_GAIN[pieces.kind[here]], strict=True))
        used = [column for column in columns if column]
        assert used == sorted(set(used))
        assert used[0] >= start
        assert all(
            text[c] == letter for c, letter in zip(columns, shorts[window], strict=True) if c
        )
        gained = sum(gains.get(column, INNER_GAIN) for column in used)
        assert gained == plain_best_gain(shorts[window], text, gains, start)
