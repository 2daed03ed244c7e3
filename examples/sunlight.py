"""Hours of sun on a town at the equinox: python3 sunlight.py sunlight.png"""

import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

import raylane

corners = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
cube = raylane.Mesh(corners, [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
                              [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]])
centre = np.array([500_000.0, 5_760_000.0, 0.0])  # In UTM: x is east, y north and z up.
latitude = np.radians(52)


def block(x: float, y: float, z: float, size: tuple[float, ...]) -> NDArray[np.float64]:
    matrix = np.diag([*size, 1.0])
    matrix[:3, 3] = centre + (x, y, z)
    return matrix


random = np.random.default_rng(3)
houses = [block(x, y, 0, (*random.uniform(12, 24, 2), 6 + random.exponential(8)))
          for x in range(-108, 109, 36) for y in range(-108, 109, 36) if random.random() < 0.8]
town = raylane.World([(cube, matrix) for matrix in [block(0, 0, -1, (900, 900, 1)), *houses]])

# The points to study are those that a parallel view from the south-east sees.
view, right = np.array([-0.36, 0.48, -0.8]), np.array([0.8, 0.6, 0])
down, across = 0.4 * (np.mgrid[-320:320, -500:500][..., None] + 0.5)
eyes = centre - 300 * view + across * right + down * np.cross(view, right)
seen = town.intersect(eyes, view)
points = eyes + seen.distance[..., None].astype(np.float64) * view

hours = np.zeros(seen.distance.shape)
for angle in np.radians(15 * np.arange(-6 + 1 / 8, 6, 1 / 4)):  # Each quarter of an hour.
    sun = [-np.sin(angle), -np.sin(latitude) * np.cos(angle), np.cos(latitude) * np.cos(angle)]
    shaded = town.occluded(points, sun, near=0.01, ignore=(seen.instance, seen.face))
    hours += ((seen.normal @ sun > 0) & ~shaded) / 4

print(f"From {hours.min():g} to {hours.max():g} hours of sun")
ramp = np.array([(15, 15, 70), (110, 40, 130), (215, 80, 85), (250, 165, 55), (255, 245, 175)])
picture = np.dstack([np.interp(hours, (0, 3, 6, 9, 12), channel) for channel in ramp.T])
Image.fromarray(picture.astype(np.uint8)).save(sys.argv[1] if len(sys.argv) > 1 else "sunlight.png")
