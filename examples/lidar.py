"""One turn of a lidar among moving cars, seen from above: python3 lidar.py lidar.png"""

import sys

import numpy as np
from numpy.typing import NDArray
from PIL import Image  # type: ignore[import]

import raylane

corners = [[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)]
cube = raylane.Mesh(corners, [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
                              [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]])


def box(x: float, y: float, z: float, size: tuple[float, float, float]) -> NDArray[np.float64]:
    matrix = np.diag([*size, 1.0])
    matrix[:3, 3] = x, y, z
    return matrix


def cars_at(time: float) -> dict[int, NDArray[np.float64]]:
    traffic = [(-21, -3, 25), (-7, -3, 25), (12, -3, 25), (-15, 3, -20), (7, 3, -20), (23, 3, -20)]
    return {index: box(x + speed * time, y, 0.2, (4.4, 1.8, 1.3))
            for index, (x, y, speed) in enumerate(traffic)}


# The instances: six cars, the ground, the trees' trunks and crowns, and the houses.
trees = np.array([[x, y, 0] for x in range(-27, 28, 9) for y in (-8, 8)])
street = raylane.World([
    *((cube, matrix) for matrix in cars_at(0).values()),
    (cube, box(0, 0, -1, (200, 200, 1))),
    raylane.Mesh.cylinders(trees, trees + (0, 0, 3), 0.25),
    raylane.Mesh.spheres(trees + (0, 0, 3.6), 1.4),
    *((cube, box(x, y, 0, (9, 8, 10))) for x in range(-30, 31, 12) for y in (-17, 17)),
])
colours = np.array([(255, 90, 60)] * 6 + [(70, 110, 170)] + [(90, 220, 110)] * 2
                   + [(255, 235, 170)] * 12)

# 64 beams turn once in a tenth of a second. The cars are moved for each 10 degrees.
sensor, tilt = np.array([0, 0, 2.2]), np.radians(np.linspace(-25, 10, 64))
picture, on_cars = np.full((640, 1000, 3), 16, np.uint8), 0
for step in range(36):
    turn = np.radians(10 * (step + np.arange(100) / 100))[:, None]
    beams = np.stack(np.broadcast_arrays(np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn),
                                         np.sin(tilt)), axis=-1)
    hits = street.moved(cars_at(step / 360)).intersect(sensor, beams, near=0.5, far=60)

    echo = hits.instance >= 0
    points = sensor + beams[echo] * hits.distance[echo, None]
    column, row = (points[:, :2] * (16, -16) + (500, 320)).astype(int).T
    seen = (0 <= column) & (column < 1000) & (0 <= row) & (row < 640)
    picture[row[seen], column[seen]] = colours[hits.instance[echo][seen]]
    on_cars += np.count_nonzero(hits.instance[echo] < 6)

print(f"{on_cars} of {36 * 100 * 64} beams met a car")
Image.fromarray(picture).save(sys.argv[1] if len(sys.argv) > 1 else "lidar.png")
