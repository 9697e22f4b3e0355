"""Gene vectors with the weights of Nenadic et al. (2003)."""

import numpy as np

from medsift.core.arrays import Bools, Floats, Ints
from medsift.genes.features.sparse import Matrix, hide_columns, row_of_cells, with_values


def paper_weights(pooled: Matrix, links: Matrix, frequency: Floats | Ints) -> Matrix:
    """The paper's formula (1), for each feature w that co-occurs with a gene g:

        log( (1 + sum over j in R_g of f_j(w)) / (N_w * (1 + |R_g|)) )

    `pooled` holds the sums, the rows of `links` are the R_g, and `frequency` is N_w. The weight
    is never positive, so the most specific features lie nearest to the absent ones.
    """
    documents = np.diff(links.indptr).astype(np.float32)
    expected = frequency[pooled.indices] * (1 + documents[row_of_cells(pooled)])
    return with_values(pooled, np.log((1 + pooled.data) / expected))


def gene_vectors(counts: Matrix, links: Matrix, visible: Bools, binary: bool = False) -> Matrix:
    """Genes by features, as if the corpus held only the visible documents."""
    links = hide_columns(links, visible)
    pooled = links @ counts
    if binary:
        return pooled
    return paper_weights(pooled, links, visible.astype(np.float32) @ counts)


def document_frequency(counts: Matrix, visible: Bools) -> Ints:
    shown = np.repeat(visible, np.diff(counts.indptr))
    return np.bincount(counts.indices[shown], minlength=counts.shape[1])
