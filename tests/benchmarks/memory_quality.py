"""Recall@10 and nDCG@10 of the product's own search, beside SQLite FTS5 and bm25s.

    python -m tests.benchmarks.memory_quality FOLDER [--meaning]

Each folder under FOLDER holds notes.jsonl (`id`, `text`) and queries.jsonl (`query`, `relevant`)
and is searched on its own. Folders that differ only in a final number are reported together.
"""

import argparse
import logging
import math
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import bm25s
import Stemmer

from tests.support.memory_benchmark import fts5_search, product, stocked
from tests.support.outside import read_jsonl

TOP = 10


def forenoon_searches(name, texts, meaning):
    from django.conf import settings

    from assistant_site.settings import RERANKING_MODEL
    from memory_app import actions, queries
    from memory_app.search import reranking

    user = stocked(name, texts)

    def search(query):
        return [int(hit.memory.import_key) for hit in queries.search(user, query, limit=TOP)]

    yield "Forenoon", search
    if meaning:
        settings.RERANKING_MODEL = ""
        actions.set_options(user=user, by_meaning=True)
        while actions.embed_some(user=user):
            pass
        yield "Forenoon by meaning", search
        settings.RERANKING_MODEL = RERANKING_MODEL
        reranking.fetch_model()
        yield "Forenoon reranked", search


def bm25s_search(texts):
    cyrillic = sum(bool(re.search("[а-я]", text)) for text in texts) > len(texts) / 2
    language = "russian" if cyrillic else "english"  # bm25s has to be told.
    stemmer = Stemmer.Stemmer(language).stemWords
    options = {"stopwords": language, "stemmer": stemmer, "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)

    def search(query):
        words = bm25s.tokenize([query], return_ids=False, **options)
        found, scores = index.retrieve(words, k=min(TOP, len(texts)), show_progress=False)
        return [int(position) for position, score in zip(found[0], scores[0], strict=True) if score]

    return search


def recall_and_ndcg(found, relevant):
    gains = [1 / math.log2(rank + 2) for rank in range(TOP)]
    gained = sum(gain for gain, note in zip(gains, found, strict=False) if note in relevant)
    return len(relevant.intersection(found)) / len(relevant), gained / sum(gains[: len(relevant)])


def measure(folder, meaning):
    notes, questions = read_jsonl(folder / "notes.jsonl"), read_jsonl(folder / "queries.jsonl")
    texts = [note["text"] for note in notes]
    others = [("FTS5", fts5_search(texts, TOP)), ("bm25s", bm25s_search(texts))]
    for searches in (forenoon_searches(folder.name, texts, meaning), others):
        for method, search in searches:
            for question in questions:
                found = [notes[position]["id"] for position in search(question["query"])]
                yield method, recall_and_ndcg(found, set(question["relevant"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meaning", action="store_true", help="with the semantic extra too")
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.folder.glob("**/queries.jsonl"))
    if not folders:
        parser.error(f"{options.folder} holds no folder with notes.jsonl and queries.jsonl")
    logging.disable(logging.DEBUG)  # bm25s turns its own on.
    results = defaultdict(list)
    with product():
        for folder in folders:
            for method, result in measure(folder, options.meaning):
                results[re.sub(r"-\d+$", "", folder.name), method].append(result)
    print(f"{'set':12}{'method':22}queries  recall@10  nDCG@10")
    for (name, method), rows in results.items():
        recall, ndcg = map(fmean, zip(*rows, strict=True))
        print(f"{name:12}{method:22}{len(rows):7}{recall:11.3f}{ndcg:9.3f}")


if __name__ == "__main__":
    main()
