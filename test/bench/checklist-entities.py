"""Reads a JSON list of texts, and writes CheckList's name and location variants of each.

Needs spaCy with en_core_web_sm, and the `checklist` package from PyPI, whose folder is the only argument.
It need not be installed: only its perturb.py and word lists are used.
"""
import json
import sys
import types
from unittest.mock import MagicMock

import spacy

# change_names and change_location use none of these, and they are hard to install.
for name in ("pattern", "pattern.en", "checklist.editor"):
    sys.modules[name] = MagicMock()
sys.modules["checklist"] = types.ModuleType("checklist")
sys.modules["checklist"].__path__ = [sys.argv[1]]

from checklist.perturb import Perturb

texts = json.load(sys.stdin)
variants = {
    doc.text: {
        "person": list(Perturb.change_names(doc, n=3, seed=0) or []),
        "place": list(Perturb.change_location(doc, n=3, seed=0) or []),
    }
    for doc in spacy.load("en_core_web_sm").pipe(texts)
}
json.dump(variants, sys.stdout)
