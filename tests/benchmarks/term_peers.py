"""Times JATE or pyate on a folder of texts. Runs in its own environment: JATE needs pandas 2."""

import sys
import time
from pathlib import Path


def jate(folder):
    import jate

    return lambda: jate.extract_corpus(str(folder), algorithm="cvalue")


def pyate(folder):
    import pandas as pd
    import pyate

    texts = pd.Series([path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())])
    counter = pyate.TermExtraction(texts, default_domain=[""], do_parallelize=False)
    return lambda: pyate.cvalues(texts, technical_counts=counter.count_terms_from_documents())


if __name__ == "__main__":
    extract = {"JATE": jate, "pyate": pyate}[sys.argv[1]](Path(sys.argv[2]))
    start = time.perf_counter()
    extract()
    print(time.perf_counter() - start)
