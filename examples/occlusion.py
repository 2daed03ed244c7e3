"""Ambient occlusion, baked to the vertices of a knot: python3 occlusion.py occlusion.png"""

import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

import raylane


def unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


# A tube around a (3, 4) torus knot: 400 rings of 32 vertices.
t = np.linspace(0, 2 * np.pi, 400, endpoint=False)[:, None, None]
around = np.linspace(0, 2 * np.pi, 32, endpoint=False)[:, None]
spoke = np.dstack([np.cos(3 * t), np.sin(3 * t), 0 * t])
outward = np.cos(4 * t) * spoke + np.sin(4 * t) * (0, 0, 1)
curve = 2 * spoke + 0.8 * outward
sideways = unit(np.cross(np.roll(curve, -1, axis=0) - np.roll(curve, 1, axis=0), outward))
normals = np.cos(around) * outward + np.sin(around) * sideways
vertices, normals = (curve + 0.5 * normals).reshape(-1, 3), normals.reshape(-1, 3)
a = np.arange(len(vertices)).reshape(400, 32)
b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
faces = np.dstack([a, b, c, a, c, d]).reshape(-1, 3)
knot = raylane.World([raylane.Mesh(vertices, faces)])

# A normal plus a point on the unit sphere is a cosine-weighted direction. These points spiral.
height, turn = np.linspace(-1, 1, 513)[1::2], np.arange(256) * np.pi * (3 - np.sqrt(5))
radius = np.sqrt(1 - height**2)
sphere = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height])
blocked = knot.occluded((vertices + 1e-3 * normals)[:, None], normals[:, None] + sphere)
openness = 1 - blocked.mean(axis=1)
print(f"Vertices see {openness.min():.0%} to {openness.max():.0%} of the sky")

# The picture blends each face's three values, by the hit's barycentrics.
eye = np.array([0, -6.0, 8.0])
down, across = (np.mgrid[-320:320, -500:500][..., None] + 0.5) / 92
hits = knot.intersect(eye, across * (1, 0, 0) + (down + 0.4) * (0, -0.8, -0.6) - eye)
weights = np.dstack([1 - hits.barycentric.sum(axis=-1), hits.barycentric])
grey = (openness[faces[hits.face]] * weights).sum(axis=-1, keepdims=True)
picture = np.where(hits.face[..., None] >= 0, grey * (255, 248, 235), (40, 60, 90)).astype(np.uint8)
Image.fromarray(picture).save(sys.argv[1] if len(sys.argv) > 1 else "occlusion.png")
