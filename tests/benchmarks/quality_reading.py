"""How often an abstract reads the same when its labels or copyright line are run into its text.

XML marks both, so it is the reference for the formats that do not.
"""

from benchmarks.inputs import nlm_files
from medsift.io.readers import xml
from medsift.io.readers.pubmed_xml import RECORDS
from medsift.text.cleaning import clean_abstracts


def _same(sections, run_together):
    one, other = clean_abstracts([sections, run_together])
    return one == other


def measure(data):
    labels, notices = [], []
    for block in xml.read_blocks(nlm_files()[1], RECORDS):
        for abstract in block.parse().iter("Abstract"):
            parts = abstract.findall("AbstractText")
            names = [part.get("Label") for part in parts]
            texts = ["".join(part.itertext()) for part in parts]
            if any(names):
                pairs = zip(names, texts, strict=True)
                inline = " ".join(f"{name}: {text}" if name else text for name, text in pairs)
                labels.append(_same(texts, inline))
            if notice := abstract.findtext("CopyrightInformation"):
                notices.append(_same(texts, [*texts[:-1], f"{texts[-1]} {notice}"]))
    return [
        {"run into the text": name, "abstracts": len(same), "identical": sum(same) / len(same)}
        for name, same in {"section labels": labels, "copyright line": notices}.items()
    ]
