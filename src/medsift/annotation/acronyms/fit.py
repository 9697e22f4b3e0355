"""How far a definition can be trusted to name the same thing as its short form."""

from medsift.annotation.acronyms.definitions import Fit as Fit
