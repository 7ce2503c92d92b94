"""The rule on a grid of pixels, fast enough to follow a drag.

The grid is cut into tiles, and the range of each class's likelihood over each tile is kept. For a
new loss or prior those ranges prove most tiles to hold one decision. In a tile that a boundary may
cross, single precision settles every pixel that is not close to a tie, and the rest are handed to
`decide`. The answer is the one `decide` gives at every pixel. A density that can bound itself on
the tiles is evaluated in the crossed tiles only.
"""

import threading
from collections.abc import Iterator

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.blas import narrow_product
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.rule import (
    TIE,
    Posterior,
    decide_many,
    deciding_loss,
    floored,
    is_zero,
    log_weighted_sums,
    posterior,
    regret,
    split_loss,
)

TILE = 8
_BLOCK_CELLS = 2**17
_FAINTEST = -600.0  # upper bounds are raised to e to this power, so that none underflows
_SLACK = 1e-9  # far wider than a tie and than the rounding of the bounds
_WIDEST_MARGIN = 1e6
_ROUGH = 1e-4  # relative; several times wider than the errors of single precision
_ROUGH_FLOOR = 1e-30  # and than what underflows in it
_WIDTHS = np.array([2, 3, 6, 12, 2**15])  # tiles are batched by their number of contenders
_MOST_ON_DEMAND = 0.25  # of the pixels; for more, it pays to compute them all once and keep them


class DensityGrid:
    """A density of two features at every (x, y); both counts are multiples of TILE."""

    def __init__(
        self, density: Density, xs: Floats, ys: Floats, class_count: int, discrete: bool = False
    ) -> None:
        self.xs, self.ys = xs, ys
        self.shape = (len(ys), len(xs))
        self._density, self._class_count = density, class_count
        # Relative to the likeliest class, single precision is enough however far out the grid is.
        # Discrete features need double, because a whole cell of theirs can be an exact tie.
        self._precision = np.float64 if discrete or density.stepped else np.float32
        (across, half_width), (up, half_height) = _tile_middles(xs), _tile_middles(ys)
        bounds = density.bounds_on_tiles(across, up, half_width, half_height)
        self._on_demand = bounds is not None
        if bounds is None:
            lowest, highest = self._over_tiles(np.minimum), self._over_tiles(np.maximum)
        else:
            top = bounds[1].max(axis=0)
            lowest, highest = ((each - top).reshape(class_count, -1) for each in bounds)
        self._flat = (lowest == highest).all(axis=0)
        self._ruled_out = lowest == -np.inf
        self._lowest = np.exp(np.maximum(lowest, _FAINTEST)) * (lowest > _FAINTEST)
        self._highest = np.exp(np.maximum(highest, _FAINTEST))
        # Filled from the front as boundaries reach the tiles, so that little memory is touched.
        self._rough = np.empty((len(self._flat), class_count, TILE * TILE), dtype=np.float32)
        self._slots, self._filled = np.full(len(self._flat), -1), 0
        self._filling = threading.Lock()

    def decisions(self, priors: Floats, loss: Floats) -> Integers:
        """The action at each pixel, y × x."""
        height = self.shape[0]
        ranking, running = deciding_loss(loss, priors)
        if not np.isinf(loss).any():
            ranking, running = _without_copies(ranking, running)
        ranking = ranking / (np.abs(ranking).max() or 1.0)
        tiles, contenders = self._proven_tiles(priors, loss, ranking, running)
        # Where a class is ruled out, its infinite losses bar no action.
        unranked = self._ruled_out[np.isinf(loss).any(axis=1) & (priors > 0)].any(axis=0)
        tiles[unranked] = -1
        # One pixel speaks for a tile in which no density changes.
        if len(flat := np.flatnonzero((tiles < 0) & self._flat)):
            tiles[flat] = decide_many(self._at(self._strips(flat)[:, 0] * TILE), priors, loss)[0]
        image = tiles.reshape(height // TILE, -1).repeat(TILE, axis=1).repeat(TILE, axis=0)

        crossed = np.flatnonzero(tiles < 0)
        strips = self._strips(crossed).ravel()
        decided = self._settled(crossed, contenders[:, crossed], priors, ranking)
        if len(running) < loss.shape[1]:
            decided = np.append(running, -1).astype(np.int16)[decided]
        decided[unranked[crossed]] = -1
        if len(close := np.flatnonzero(decided < 0)):
            pixels = strips[close // TILE] * TILE + close % TILE
            decided.ravel()[close] = decide_many(self._at(pixels), priors, loss)[0]
        image.reshape(-1, TILE)[strips] = decided.reshape(-1, TILE)
        return image

    def posteriors(self, priors: Floats, stride: int = 1) -> Iterator[Posterior]:
        """Posteriors for colour maps, a band of rows at a time."""
        logs = self._logs[:, ::stride, ::stride]
        step = max(1, _BLOCK_CELLS // (len(priors) * logs.shape[2]))
        for start in range(0, logs.shape[1], step):
            yield posterior(logs[:, start : start + step].reshape(len(priors), -1), priors)

    def margins(
        self, priors: Floats, loss: Floats, pixels: Integers, winners: Integers, rivals: Integers
    ) -> Floats:
        """How far the winner leads a rival at some pixels (flat indices), always above zero.

        The lead is a log ratio of regrets. That is close to linear across a boundary, so the
        leads on its two sides place it to a fraction of a pixel.
        """
        if self._density.stepped:
            return np.ones(len(pixels))  # a jump has no slope to place it by
        ranking, running = deciding_loss(loss, priors)
        position = np.zeros(loss.shape[1], dtype=np.intp)
        position[running] = np.arange(len(running))
        regrets, sides = regret(ranking), position[np.array([winners, rivals])]
        rows, columns = np.divmod(pixels, self.shape[1])
        tiles = rows // TILE * (self.shape[1] // TILE) + columns // TILE
        rough = self._rough[self._slots_of(tiles), :, rows % TILE * TILE + columns % TILE]
        stakes = regrets.T * priors
        stakes = (stakes / (stakes.max() or 1.0)).astype(np.float32)
        own, other = np.einsum("spc,pc->sp", stakes[sides], rough).clip(_ROUGH_FLOOR)
        leads = np.log(other / own, dtype=np.float64)
        if len(hard := np.flatnonzero((own <= _ROUGH_FLOOR) | (leads < _ROUGH / 10))):
            logs = posterior(self._at(pixels[hard]).astype(np.float64), priors).log
            own, other = np.take_along_axis(log_weighted_sums(regrets, logs), sides[:, hard], 0)
            with np.errstate(invalid="ignore"):
                leads[hard] = other - own
        return np.asarray(np.fmin(np.fmax(leads, _SLACK), _WIDEST_MARGIN))

    def _strips(self, tiles: Integers) -> Integers:
        """Viewed as strips one tile wide, the pixels of a tile are TILE whole strips."""
        across = self.shape[1] // TILE
        rows, columns = np.divmod(tiles[:, None], across)
        return np.asarray((rows * TILE + np.arange(TILE)) * across + columns)

    def _slots_of(self, tiles: Integers) -> Integers:
        """Where `_rough` has each class's likelihood over the largest, for these tiles' pixels."""
        step = max(_BLOCK_CELLS // self._rough[0].size, 1)
        with self._filling:
            new = np.unique(tiles[self._slots[tiles] < 0])
            for start in range(0, len(new), step):
                block = new[start : start + step]
                logs = self._at(self._strips(block).ravel(), TILE)
                relative = np.empty(logs.shape, dtype=np.float32)
                _store_relative(logs, relative)
                # Subnormal numbers are slow, and far below the floor.
                np.maximum(relative, -80, out=relative)
                first, end = self._filled, self._filled + len(block)
                by_tile = relative.reshape(len(logs), len(block), -1).swapaxes(0, 1)
                np.exp(by_tile, out=self._rough[first:end])
                self._slots[block], self._filled = np.arange(first, end), end
        return self._slots[tiles]

    def _settled(
        self, tiles: Integers, contenders: Booleans, priors: Floats, ranking: Floats
    ) -> Integers:
        """Tile × pixel: the winning column of `ranking`, or −1 where single precision cannot tell.

        Only a tile's own contenders are compared, and however many actions there are, most tiles
        have two.
        """
        slack = _SLACK * np.abs(ranking).max(axis=1, keepdims=True)
        stakes = (np.hstack([regret(ranking), slack]).T * priors).astype(np.float32)
        slots, counts = self._slots_of(tiles), contenders.sum(axis=0)
        leading = np.argsort(~contenders.T, axis=1, kind="stable").astype(np.int16)
        decided = np.empty((len(tiles), TILE * TILE), dtype=np.int16)
        step, widths = max(_BLOCK_CELLS // self._rough[0].size, 1), _WIDTHS.clip(1, len(contenders))
        groups = np.searchsorted(widths, counts)
        for group in np.unique(groups).tolist():
            members = np.flatnonzero(groups == group)
            for start in range(0, len(members), step):
                block = members[start : start + step]
                actions = leading[block, : widths[group]]
                rows = np.column_stack([actions, np.full(len(block), -1)])
                sums = np.empty((rows.shape[1], len(block), TILE * TILE), dtype=np.float32)
                np.matmul(stakes[rows], self._rough[slots[block]], out=sums.swapaxes(0, 1))
                risks, reach = sums[:-1], sums[-1] + _ROUGH_FLOOR
                close = risks <= risks.min(axis=0) * (1 + _ROUGH) + reach
                only = (close * (actions.T[:, :, None] + 1)).max(axis=0)
                decided[block] = only * (close.sum(axis=0, dtype=np.int16) == 1) - 1
        return decided

    def _at(self, strips: Integers, length: int = 1) -> Floats:
        """Class × pixel, for strips of `length` pixels that are numbered row by row."""
        if (
            self._on_demand
            and len(strips) * length <= _MOST_ON_DEMAND * self.xs.size * self.ys.size
        ):
            rows, columns = np.divmod(strips, len(self.xs) // length)
            xs = self.xs.reshape(-1, length).take(columns, axis=0).ravel()
            return self._density.log_density(np.stack([xs, self.ys[rows].repeat(length)]).T)
        logs = self._logs.reshape(self._class_count, -1, length).take(strips, axis=1)
        return logs.reshape(self._class_count, -1)

    @cached_property
    def _logs(self) -> Floats:
        density, xs, ys = self._density, self.xs, self.ys
        logs: Floats = np.empty((self._class_count, *self.shape), dtype=self._precision)
        step = TILE * max(1, _BLOCK_CELLS // (self._class_count * len(xs) * TILE))
        # A slow density shares work between rows, so it gets them all at once.
        whole = density.log_density_on_grid(xs, ys) if density.slow else None
        for start in range(0, len(ys), step):
            band = slice(start, start + step)
            block = density.log_density_on_grid(xs, ys[band]) if whole is None else whole[:, band]
            _store_relative(block, logs[:, band])
        return logs

    def _proven_tiles(
        self, priors: Floats, loss: Floats, ranking: Floats, running: Integers
    ) -> tuple[Integers, Booleans]:
        """Each tile's one decision, or −1 where the bounds prove none; and its contenders."""
        regrets, slack = regret(ranking), _SLACK * np.abs(ranking)
        upper = narrow_product(((regrets + slack) * priors[:, None]).T, self._highest)
        lower = narrow_product((regrets * priors[:, None]).T, self._lowest)
        reach = narrow_product((slack.max(axis=1) * priors)[None], self._highest)
        # An action is a contender if at its best it could match the safest action at its worst.
        contenders = lower <= upper.min(axis=0) + reach + 1e-300
        only = (running.astype(np.float32) @ contenders).astype(np.int16)
        proven = contenders.sum(axis=0, dtype=np.int16) == 1
        finite, infinite = split_loss(loss)
        # Boundaries leave few tiles open; many mean that actions tie over whole areas.
        if proven.mean() < 0.75 and not infinite[priors > 0].any(axis=0).all():
            stakes = finite[:, running] / (np.abs(finite).max() or 1.0) * priors[:, None]
            tiles = np.flatnonzero(~proven)
            for action, won in self._won_on_a_tie(stakes, tiles, contenders[:, tiles]):
                only[won], proven[won] = running[action], True
        return np.where(proven, only, np.int16(-1)), contenders

    def _won_on_a_tie(
        self, stakes: Floats, tiles: Integers, contenders: Booleans
    ) -> Iterator[tuple[int, Integers]]:
        """Each action with the tiles where it is the first contender and never worse than tied."""
        firsts = contenders.argmax(axis=0)
        for action in np.unique(firsts).tolist():
            own, stake = firsts == action, stakes[:, [action]]
            lowest, highest = self._lowest[:, tiles[own]], self._highest[:, tiles[own]]
            excess = (stake - stakes).T
            worst = np.maximum(excess, 0) @ highest + np.minimum(excess, 0) @ lowest
            # Half the tolerance, and only where the risk is far from underflowing.
            tolerance = TIE / 2 * (np.abs(stake).T @ lowest)[0]
            safe = ((worst <= tolerance) | ~contenders[:, own]).all(axis=0) & (tolerance > 1e-250)
            yield action, tiles[own][safe]

    def _over_tiles(self, extreme: np.ufunc) -> Floats:
        """The least or the greatest log density of each class in each tile."""
        bands = extreme.reduce(self._logs.reshape(-1, TILE, self.shape[1]), axis=1).ravel()
        for _ in range(TILE.bit_length() - 1):
            bands = extreme(bands[0::2], bands[1::2])
        return np.asarray(bands.reshape(len(self._logs), -1), dtype=np.float64)


def _tile_middles(values: Floats) -> tuple[Floats, float]:
    """The middle of each tile along an axis, and the farthest that a pixel is from one."""
    tiles = values.reshape(-1, TILE)
    middles = tiles[:, 0] / 2 + tiles[:, -1] / 2
    return middles, float(np.abs(tiles - middles[:, None]).max())


def _store_relative(block: Floats, out: Floats) -> None:
    """Log densities less the largest at each pixel, with both kinds of zero kept apart."""
    largest = block.max(axis=0)
    if not is_zero(block.min()):
        np.subtract(block, largest, out=out)
        return
    block, largest = floored(block), floored(largest)
    nothing = largest == -np.inf
    np.subtract(block, np.where(nothing, 0.0, largest), out=out)
    np.copyto(out, 0.0, where=nothing)


def _without_copies(ranking: Floats, running: Integers) -> tuple[Floats, Integers]:
    """Drop actions that repeat an earlier one: they tie everywhere, and so never win."""
    firsts = sorted(
        {column.tobytes(): a for a, column in reversed([*enumerate(ranking.T)])}.values()
    )
    return ranking[:, firsts], running[firsts]
