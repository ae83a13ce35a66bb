"""Draws the table that the race prints, from stdin, as SVG on stdout."""

import sys

import matplotlib.pyplot as plt

versions, *lines = sys.stdin.read().splitlines()
titles, _, *table = [[cell.strip() for cell in line.split("|")] for line in lines if line.startswith("|")]
rows = [dict(zip(titles, cells)) for cells in reversed(table)]
speedups = [float(row["vs peer"]) for row in rows]

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "race", "font.size": 9})
figure, axes = plt.subplots(figsize=(9, 1 + len(rows) / 5), layout="constrained")
# Bars grow from 1 on a logarithmic axis, so that a loss is as plain as a win.
axes.barh([row["operation"] for row in rows], [speedup - 1 for speedup in speedups], left=1,
          color=["#2f6fbf" if speedup >= 1 else "#d1603d" for speedup in speedups])
for place, (row, speedup) in enumerate(zip(rows, speedups)):
    axes.annotate(f"{row['vs peer']}× {row['fastest peer']}", (max(speedup, 1), place),
                  xytext=(4, 0), textcoords="offset points", va="center")
axes.set_xscale("log", base=2)
axes.xaxis.set_major_formatter("{x:g}×")
axes.set_xlim(min(1, *speedups), 2 * max(speedups))
axes.margins(y=0.01)
axes.spines[["top", "right"]].set_visible(False)
figure.suptitle("How many times as fast ndview is as the fastest peer, on one thread", weight="bold")
figure.supxlabel(versions, size=7)
figure.savefig(sys.stdout.buffer, format="svg", metadata={"Date": None})
