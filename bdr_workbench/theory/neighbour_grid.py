"""The votes of the k nearest rows at every pixel, with one search per tile of pixels.

If no pixel is more than r from its tile's middle, and the middle's k-th neighbour is at d, then a
row nearer than d − 2r votes at every pixel and a row beyond d + 2r at none. Only the rows between
are compared pixel by pixel, and not even they when all are of one class. Far from all rows,
their distances rise and fall together, which narrows that band.
"""

from collections.abc import Callable

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.theory.neighbours import EQUALLY_FAR, Search

_SIDE = 8
_BLOCK_CELLS = 2**17
_HORIZON = 1e4  # in the rows' extent; farther off, whole chains of them count as equally far
_MOST_SPARE = 160  # rows fetched beyond k, past which a search per pixel is quicker


def tally(labels: Integers, class_count: int, counted: Booleans | None = None) -> Integers:
    """Class × point, from the neighbours' labels (point × neighbour)."""
    cells = labels * len(labels) + np.arange(len(labels))[:, None]
    chosen = cells.ravel() if counted is None else cells[counted]
    return np.bincount(chosen, minlength=class_count * len(labels)).reshape(class_count, -1)


def votes_on_grid(
    search: Search,
    labels: Integers,
    class_count: int,
    k: int,
    place: Callable[[Floats], Floats],
    xs: Floats,
    ys: Floats,
) -> Integers:
    """Class × y × x. `place` maps points (feature × point) to the space that `search` is in."""
    across, up = (np.pad(v, (0, -len(v) % _SIDE), "edge").reshape(-1, _SIDE) for v in (xs, ys))
    pixels = np.empty((2, len(up), len(across), _SIDE, _SIDE))
    pixels[0], pixels[1] = across[:, None, :], up[:, None, :, None]
    tiles = place(pixels.reshape(2, -1)).reshape(-1, len(up) * len(across), _SIDE**2)
    votes = _votes_in_tiles(search, labels, class_count, k, tiles)
    image = votes.reshape(class_count, len(up), len(across), _SIDE, _SIDE).swapaxes(2, 3)
    return image.reshape(class_count, up.size, across.size)[:, : len(ys), : len(xs)]


def _votes_in_tiles(
    search: Search, labels: Integers, class_count: int, k: int, tiles: Floats
) -> Integers:
    """Class × tile × pixel, for tiles laid out feature × tile × pixel."""
    votes = np.empty((class_count, *tiles.shape[1:]), dtype=np.int16)
    middles = (tiles[:, :, 0] + tiles[:, :, -1]) / 2
    reach = 2 * _lengths(tiles - middles[:, :, None], search.power).max(axis=1)
    band, horizon = _band(search, tiles, middles, reach), _HORIZON * np.ptp(search.rows)
    pending = np.arange(tiles.shape[1])
    for spare in (_MOST_SPARE // 16, _MOST_SPARE // 4, _MOST_SPARE):
        fetched, unsettled = min(k + spare, len(labels)), [pending[:0]]
        step = max(1, 8 * _BLOCK_CELLS // fetched)
        for start in range(0, len(pending), step):
            chosen = pending[start : start + step]
            distances, rows = search.candidates(middles[:, chosen].T, fetched)
            kth = distances[:, k - 1 : k]
            farthest = kth + reach[chosen, None]
            slack = np.where(farthest < horizon, band(chosen, kth), reach[chosen, None])
            slack += 4 * EQUALLY_FAR * farthest
            sure, within = (
                (distances < kth - slack).sum(axis=1),
                (distances <= kth + slack).sum(axis=1),
            )
            settled = (within < fetched) | (fetched == len(labels))
            unsettled.append(chosen[~settled])
            votes[:, chosen[settled]] = _votes_among(
                search,
                labels,
                class_count,
                k,
                tiles[:, chosen[settled]],
                rows[settled],
                sure[settled],
                within[settled],
            )
        pending = np.concatenate(unsettled)
    step = max(1, 8 * _BLOCK_CELLS // (k * _SIDE**2))
    for start in range(0, len(pending), step):
        chosen = pending[start : start + step]
        nearest = search.nearest(tiles[:, chosen].reshape(len(tiles), -1).T, k)
        votes[:, chosen] = tally(labels[nearest], class_count).reshape(class_count, len(chosen), -1)
    return votes


def _band(
    search: Search, tiles: Floats, middles: Floats, reach: Floats
) -> Callable[[Integers, Floats], Floats]:
    """For some tiles and their k-th distances, how much one row can gain on another in a tile."""
    rows = search.rows.T
    if search.power == 2:
        # The difference of two squared distances is linear, with slope twice the rows' distance.
        gains = reach * np.linalg.norm(np.ptp(rows, axis=1))
        return lambda chosen, kth: np.fmin(reach[chosen, None], _fall(kth, gains[chosen, None]))
    if search.power == np.inf:  # it is Manhattan's metric on the diagonals
        rows, tiles, middles = (np.array([x + y, x - y]) / 2 for x, y in (rows, tiles, middles))
    # Outside the rows' range, a move along an axis changes every distance alike.
    low, high = rows.min(axis=1)[:, None], rows.max(axis=1)[:, None]
    moves = tiles.clip(low[:, None], high[:, None]) - middles.clip(low, high)[:, :, None]
    widths = 2 * _lengths(moves, 1).max(axis=1)
    return lambda chosen, kth: widths[chosen, None]


def _fall(distances: Floats, gains: Floats) -> Floats:
    """How far a distance falls when its square does by `gains`; NaN when it would pass zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(gains / (distances + np.sqrt(np.square(distances) - gains)))


def _votes_among(
    search: Search,
    labels: Integers,
    class_count: int,
    k: int,
    tiles: Floats,
    rows: Integers,
    sure: Integers,
    within: Integers,
) -> Integers:
    """Votes where each tile's first `sure` rows always vote and only its first `within` can."""
    voters, ranks = labels[rows], np.arange(rows.shape[1])
    votes = tally(voters[:, :k], class_count).astype(np.int16)[:, :, None].repeat(_SIDE**2, axis=2)
    doubtful = (ranks >= sure[:, None]) & (ranks < within[:, None])
    contested = (doubtful & (voters != voters[:, k - 1 : k])).any(axis=1) & (within > k)
    certain = tally(voters, class_count, ranks < sure[:, None]).astype(np.int16)
    widths = -(-(within - sure) // 4) * 4
    for width in np.unique(widths[contested]).tolist():
        alike = np.flatnonzero(contested & (widths == width))
        step = max(1, _BLOCK_CELLS // (width * _SIDE**2))
        for start in range(0, len(alike), step):
            chosen = alike[start : start + step]
            # In the order of their indices, then fillers that are infinitely far away.
            rivals = np.sort(np.where(doubtful[chosen], rows[chosen], len(labels)), axis=1)[
                :, :width
            ]
            filler = rivals == len(labels)
            rivals[filler] = 0
            places = np.where(filler, np.inf, search.rows.T[:, rivals])
            won = _winners(tiles[:, chosen], places, k - sure[chosen], search.power)
            members = labels[rivals][:, :, None] == np.arange(class_count)
            counts = (won.astype(np.float32) @ members.astype(np.float32)).astype(np.int16)
            votes[:, chosen] = counts.transpose(2, 0, 1) + certain[:, chosen, None]
    return votes


def _winners(tiles: Floats, rivals: Floats, seats: Integers, power: float) -> Booleans:
    """Tile × pixel × rival: the `seats` nearest at each pixel, the first of those equally far."""
    distances = _lengths(tiles[:, :, :, None] - rivals[:, :, None, :], power)
    ordered = np.sort(distances, axis=2)
    every = np.arange(len(seats))
    last, runner_up = ordered[every, :, seats - 1], ordered[every, :, seats]
    won = distances <= last[:, :, None]
    tile, pixel = np.nonzero(runner_up <= last * (1 + EQUALLY_FAR))
    if len(tile):
        tied, limit = distances[tile, pixel], last[tile, pixel, None]
        nearer = tied * (1 + EQUALLY_FAR) < limit
        level = ~nearer & (tied <= limit * (1 + EQUALLY_FAR))
        left = seats[tile] - nearer.sum(axis=1)
        won[tile, pixel] = nearer | (level & (np.cumsum(level, axis=1) <= left[:, None]))
    return np.asarray(won)


def _lengths(offsets: Floats, power: float) -> Floats:
    """Minkowski norms over the first axis of `offsets`, which are overwritten."""
    (np.square if power == 2 else np.abs)(offsets, out=offsets)
    total: Floats = offsets[0]
    for more in offsets[1:]:
        (np.maximum if power == np.inf else np.add)(total, more, out=total)
    return np.sqrt(total, out=total) if power == 2 else total
