"""Solves goals on a FactorioLab file with HiGHS. For each line of JSON, it prints the cost and the seconds."""

import json
import sys
import time
from fractions import Fraction
from pathlib import Path

import numpy
from scipy import optimize, sparse

game = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
rows = {item["id"]: row for row, item in enumerate(game["items"])}
recipes = [recipe for recipe in game["recipes"] if "burn" not in recipe.get("flags", [])]
gains = sparse.lil_matrix((len(rows), len(recipes)))
costs = []
for column, recipe in enumerate(recipes):
    for side, sign in (("out", 1), ("in", -1)):
        for item, amount in recipe[side].items():
            gains[rows[item], column] += sign * float(Fraction(amount))
    made = sum(Fraction(amount) for amount in recipe["out"].values())
    costs.append(float(Fraction(recipe["time"]) + Fraction(recipe.get("cost", 0)) * made))
raw = numpy.flatnonzero(gains.tocsr().max(axis=1).toarray() <= 0)
losses = -sparse.hstack([gains, sparse.identity(len(rows), format="csc")[:, raw]]).tocsc()
costs += [1000.0] * len(raw)

for line in sys.stdin:
    wanted = numpy.zeros(len(rows))
    for item, rate in json.loads(line).items():
        wanted[rows[item]] = rate
    began = time.perf_counter()
    answer = optimize.linprog(costs, A_ub=losses, b_ub=-wanted, method="highs")
    print(json.dumps([answer.fun, time.perf_counter() - began]), flush=True)
