"""Vectors for the two nouns of a compound, from a pretrained sentence encoder.

The encoder reads the compound as a phrase, so each noun's vector reflects the other. The vectors
come from the middle layers: the last ones of a sentence encoder blend the words into one topic.
"""

from typing import Any

import numpy as np

from medsift.core.arrays import Floats
from medsift.core.errors import InputError
from medsift.core.progress import progress

BATCH = 256
MAX_TOKENS = 48


class PretrainedEncoder:
    """`name` is a Hugging Face name or a folder."""

    def __init__(self, name: str, workers: int = 1) -> None:
        try:
            import torch
            from transformers import AutoConfig, AutoModel, AutoTokenizer, logging
        except ImportError as error:
            fix = "Install medsift with its extra `encoder`, or remove the setting"
            raise InputError("compounds.encoder", f"needs {error.name}", fix) from error
        torch.set_num_threads(workers)
        logging.set_verbosity_error()  # It would list the layers that are left out.
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name)
            config.num_hidden_layers = max(1, round(config.num_hidden_layers * 2 / 3))
            self.model = AutoModel.from_pretrained(name, config=config).requires_grad_(False)
            self.tokeniser = AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            problem = f"cannot be loaded as an encoder ({str(error).splitlines()[0].rstrip('.')})"
            fix = "Set compounds.encoder to a Hugging Face model's name, or to its folder"
            raise InputError(name, problem, fix) from error

    def __call__(self, modifiers: list[str], heads: list[str]) -> Floats:
        """An array of compounds by two nouns by the encoder's width."""
        nouns = np.array([modifiers, heads], object).T
        phrases = nouns[:, 0] + " " + nouns[:, 1]
        lengths = [len(self.tokeniser.tokenize(phrase)) for phrase in phrases]
        order = np.argsort(lengths, kind="stable")  # Like lengths together need no padding.
        vectors = np.empty((len(nouns), 2, self.model.config.hidden_size), np.float32)
        for start in progress(range(0, len(order), BATCH), "encoding", unit="batches"):
            rows = order[start : start + BATCH]
            vectors[rows] = self._encode(list(phrases[rows]), list(map(len, nouns[rows, 0])))
        return vectors

    def _encode(self, phrases: list[str], modifier_lengths: list[int]) -> Any:
        batch = self.tokeniser(
            phrases,
            padding=True,
            truncation=True,
            max_length=MAX_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        ends = batch.pop("offset_mapping").numpy()[:, :, 1]  # 0 for padding and special tokens.
        in_head = ends > np.array(modifier_lengths)[:, None]
        owns = np.stack([(ends > 0) & ~in_head, in_head], axis=1).astype(np.float32)
        layers = self.model(**batch, output_hidden_states=True).hidden_states
        states = (layers[len(layers) // 2] + layers[-1]).float().numpy()
        return owns @ states / np.maximum(owns.sum(axis=2, keepdims=True), 1)
