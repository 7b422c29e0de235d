"""Labels beside points, none on top of another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

# Where a label's lower left corner goes, in its own widths and heights, and the direction of its gap.
_SPOTS = np.array(
    [(0, -0.5, 1, 0), (-1, -0.5, -1, 0), (-0.5, 0, 0, 1), (-0.5, -1, 0, -1),
     (0, 0, 0.7, 0.7), (-1, 0, -0.7, 0.7), (0, -1, 0.7, -0.7), (-1, -1, -0.7, -0.7)]
)  # fmt: skip
_GAP, _DOT = 2.8, 1.4  # points


def _overlaps(boxes: NDArray[Any], others: NDArray[Any]) -> NDArray[np.int64]:
    meets = (boxes[:, None, :2] < others[None, :, 2:]) & (boxes[:, None, 2:] > others[None, :, :2])
    counts: NDArray[np.int64] = meets.all(axis=2).sum(axis=1)
    return counts


def place_labels(axes: Axes, points: NDArray[Any], labels: Sequence[str], marked: Sequence[bool], size: float) -> int:
    """Label each point, in order, that has room; return how many did. The layout must be final.

    A marked point is labelled in bold, and its label may stand off on a line, or cover other points.
    """
    scale = 72 / axes.figure.dpi
    places = axes.transData.transform(points) * scale
    frame = np.array(axes.get_window_extent().extents) * scale
    dots, taken = np.hstack([places - _DOT, places + _DOT]), np.empty((0, 4))
    for point, place, label, is_marked in zip(points, places, labels, marked, strict=True):
        if (place < frame[:2]).any() or (place > frame[2:]).any():
            continue
        font = FontProperties(size=size, weight="bold" if is_marked else "normal")
        extent = np.array([text_to_path.get_text_width_height_descent(label, font, False)[0] + 1.5, size * 1.1])
        for gap in (_GAP, 4 * _GAP, 8 * _GAP, 13 * _GAP) if is_marked else (_GAP,):
            corners = place + _SPOTS[:, :2] * extent + _SPOTS[:, 2:] * gap
            boxes = np.hstack([corners, corners + extent])
            inside = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
            hidden = np.where(inside & (_overlaps(boxes, taken) == 0), _overlaps(boxes, dots), np.inf)
            if hidden.min() <= (0 if not is_marked else 1 + gap // _GAP):
                box = boxes[hidden.argmin()]
                taken = np.vstack([taken, box])
                leader = {"arrowstyle": "-", "linewidth": 0.3, "shrinkA": 0, "shrinkB": 1.5} if gap > _GAP else None
                offset = (box[:2] + box[2:]) / 2 - place
                axes.annotate(
                    label, point, tuple(offset), textcoords="offset points", ha="center", va="center",
                    fontproperties=font, color="#1a1a1a", arrowprops=leader,
                )  # fmt: skip
                break
    return len(taken)
