"""How far a definition can be trusted to name the same thing as its short form."""

from enum import IntEnum


class Fit(IntEnum):
    """How much of the short form's letters and digits the long form explains."""

    CUT = 0  # Not the last, so it may name something broader: "heme oxygenase (HO3)".
    LOOSE = 1  # The last, but not all: "cryptochrome 1 (OsCRY1)".
    WHOLE = 2
