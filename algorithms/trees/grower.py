"""Grows trees depth first, many in one call."""

import numpy as np
from numpy.typing import NDArray

from ensembench.algorithms.jit import inner_kernel, kernel
from ensembench.algorithms.sampling import NODES, random_below
from ensembench.algorithms.trees.columns import Columns, has_dummies
from ensembench.algorithms.trees.forest import DUMMY, NODE, Forest
from ensembench.algorithms.trees.partition import part_by_level, part_in_two
from ensembench.algorithms.trees.runs import at, put_row, stretch
from ensembench.algorithms.trees.scores import (
    NEWTON,
    Rules,
    is_mixed,
    score_to_beat,
    target_of,
    weight_of,
)
from ensembench.algorithms.trees.splitter import Split, best_split
from ensembench.algorithms.trees.workspace import Workspace, make_workspace

# A node that waits to be split: its place in the tree, its run of rows, its depth and its tally.
_PLACE, _START, _END, _DEPTH, _TALLY = range(5)
_NODES_AT_ONCE = 1 << 22  # address space: only the nodes written take memory


def grow_forest(
    columns: Columns,
    counts: NDArray[np.int32],
    units: NDArray[np.int64],
    seeds: NDArray[np.uint64],
    rules: Rules,
    subspaces: NDArray[np.int32] | None = None,
) -> Forest:
    """One tree for each seed.

    A row's tally is its count times its unit, and a row of count 0 is left out. `counts` is (trees,
    rows) and `subspaces` is (trees, columns allowed). Either may have one line for all trees.
    """
    n_rows, n_columns = columns.bins.shape
    allowed = (np.arange(n_columns)[None] if subspaces is None else subspaces).astype(np.uint32)
    work = make_workspace(columns, rules.n_drawn)
    capacity = 2 * n_rows * min(len(seeds), max(1, _NODES_AT_ONCE // (2 * n_rows)))
    parts: list[Forest] = []
    done = 0
    while done < len(seeds):
        nodes, starts = np.empty(capacity, NODE), np.zeros(len(seeds) - done + 1, np.int64)
        grown = grow_into(nodes, starts, columns, counts, units, allowed, seeds, done, rules, work)
        if grown:
            nodes.resize(starts[grown], refcheck=False)
            parts.append(Forest(nodes, starts[: grown + 1], has_dummies(columns)))
        done += grown
        capacity *= 2  # empty nominal branches can outnumber the rows
    return parts[0] if len(parts) == 1 else Forest.join(parts)


@kernel(_nrt=False)
def grow_into(
    nodes: NDArray,
    starts: NDArray,
    columns: Columns,
    counts: NDArray,
    units: NDArray,
    allowed: NDArray,
    seeds: NDArray,
    first: int,
    rules: Rules,
    work: Workspace,
) -> int:
    """Grow the trees from `first` on, until `nodes` is full. Gives the number finished."""
    order, waiting, children = work.order[: allowed.shape[1]], work.waiting, work.children
    for done in range(len(seeds) - first):
        member = first + done
        row_counts, tree = counts[member % len(counts)], nodes[starts[done] :]
        if len(tree) == 0:
            return done
        for slot in range(len(order)):
            order[slot] = allowed[member % len(allowed), slot]
        n_rows, root = 0, 0
        for row in range(len(units)):
            tally = row_counts[row] * units[row]
            put_row(work.runs[0], n_rows, row, tally)
            n_rows += row_counts[row] != 0
            root += tally
        n_waiting = _add_node(tree, waiting, 0, 0, 0, n_rows, 0, root, root, rules)
        n_nodes, n_draws, n_cuts = 1, 0, 0

        while n_waiting:
            n_waiting -= 1
            entry = waiting[n_waiting]
            place, start, depth, node = entry[_PLACE], entry[_START], entry[_DEPTH], entry[_TALLY]
            end, line = entry[_END], at(depth & 1)
            run = stretch(work.runs[line], start, end)
            out = stretch(work.runs[line ^ at(1)], start, end)

            split = Split(score_to_beat(node, rules), -1, 0, 0, 0, 0, -1)
            low, high = 0, rules.n_drawn
            while split.column < 0 and high <= len(order):
                for slot in range(low, high):
                    other = slot + random_below(len(order) - slot, seeds[member], NODES, n_draws)
                    order[slot], order[other] = order[other], order[slot]
                    n_draws += 1
                drawn = order[low:high]
                split = best_split(columns, run, node, drawn, split, rules, work)
                low, high = high, high + 1
            if split.column < 0:
                continue

            column, ends, child_tallies = at(split.column), children[0], children[1]
            source, n_children = columns.sources[column], columns.n_levels[column]
            if n_children:
                cut = np.nan
                part_by_level(columns, column, run, out, children)
            else:
                n_children, ends[1] = 2, end - start
                ends[0], below, above = part_in_two(columns, split, run, out, rules, work.picked)
                child_tallies[0], child_tallies[1] = split.left, node - split.left
                # A dummy's node holds its level. Any other cut is looked up at the end.
                cut, is_dummy = float(columns.marks[column]), columns.marks[column] >= 0
                pending = work.cuts[at(n_cuts)]
                pending[0], pending[1], pending[2] = place, below, above
                n_cuts += not is_dummy
                source += DUMMY * is_dummy
            if n_nodes + n_children > len(tree):
                return done
            tree[place].value, tree[place].column, tree[place].child = cut, source, n_nodes
            for child in range(n_children):
                low, high = start + (ends[child - 1] if child else 0), start + ends[child]
                tally = child_tallies[child]
                n_waiting = _add_node(
                    tree, waiting, n_waiting, n_nodes, low, high, depth + 1, tally, node, rules
                )
                n_nodes += 1
        _set_cuts(tree, work.cuts[:n_cuts], columns.distinct)
        starts[done + 1] = starts[done] + n_nodes
    return len(seeds) - first


@inner_kernel(forceinline=True)
def _add_node(
    tree: NDArray,
    waiting: NDArray,
    n_waiting: int,
    place: int,
    start: int,
    end: int,
    depth: int,
    tally: int,
    parent: int,
    rules: Rules,
) -> int:
    """Write a leaf, and queue it if it may be split. Gives the new length of the queue."""
    shown = tally if tally else parent  # an empty branch predicts as its parent does
    tree[place].value = target_of(shown) / (weight_of(shown) + rules.ridge) if shown else 0.5
    tree[place].column = tree[place].child = 0
    entry = waiting[n_waiting]
    entry[_PLACE], entry[_START], entry[_END] = place, start, end
    entry[_DEPTH], entry[_TALLY] = depth, tally
    can_improve = is_mixed(tally) | (rules.criterion == NEWTON) & (tally != 0)
    has_room = (weight_of(tally) >= rules.min_split) & (depth < rules.max_depth)
    return n_waiting + (can_improve & has_room)


@inner_kernel(forceinline=True)
def _set_cuts(tree: NDArray, cuts: NDArray, distinct: NDArray) -> None:
    """Put each cut midway between two values. Done all at once, these far loads overlap."""
    for index in range(len(cuts)):
        node = tree[cuts[index, 0]]
        low, high = distinct[node.column, cuts[index, 1]], distinct[node.column, cuts[index, 2]]
        middle = (low + high) / 2
        node.value = middle if middle > low else high
