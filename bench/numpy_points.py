"""Points from numpy: raylane against Open3D and libigl on one thread, and against itself on two."""

import argparse
import os
import time
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

import raylane

os.environ["IGL_NUM_THREADS"] = "1"

import igl  # type: ignore[import]  # noqa: E402
import open3d  # type: ignore[import]  # noqa: E402

Array = NDArray[Any]
KINDS = ["closest, grid", "closest, random", "closest, near", "signed distance, grid",
         "closest, 2 threads over 1", "signed distance, 2 threads over 1"]


def triangles_of(file: Path) -> tuple[Array, Array]:
    """All the file's meshes as one, with the float32 vertices that Open3D takes."""
    vertices: list[Array] = []
    faces: list[Array] = []
    for points, corners, matrix in raylane.load_scene(file).meshes():
        faces.append(corners + sum(map(len, vertices)))
        vertices.append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(vertices).astype(np.float32), np.concatenate(faces).astype(np.uint32)


def grid_in(vertices: Array, side: int) -> Array:
    """The centres of the cells of the bounding box, in rows."""
    shares = (np.indices((side,) * 3).reshape(3, -1).T + 0.5) / side
    points = vertices.min(axis=0) + shares * np.ptp(vertices, axis=0)
    return np.ascontiguousarray(points, np.float32)


def point_sets(vertices: Array, faces: Array, side: int) -> list[Array]:
    """A grid; random in the box; and about 1% of its size from random places on the surface."""
    random, count, size = np.random.default_rng(1), side**3, np.ptp(vertices, axis=0)
    corners = vertices[faces].astype(np.float64)
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    chosen = corners[random.choice(len(faces), count, p=areas / areas.sum())]
    on_surface = (random.dirichlet((1, 1, 1), count)[..., None] * chosen).sum(axis=1)
    return [points.astype(np.float32) for points in (
        grid_in(vertices, side), vertices.min(axis=0) + random.random((count, 3)) * size,
        on_surface + random.normal(0, 0.01 * size.max(), (count, 3)))]


def seconds_of(action: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    action()
    return clock() - start


def race(ours: Callable[[], object], theirs: Callable[[], object], count: int,
         repetitions: int, clock: Callable[[], float] = time.process_time) -> tuple[float, str]:
    """The median ratio of the speeds, and a cell that also has its range and our rate."""
    turns = np.array([(seconds_of(ours, clock), seconds_of(theirs, clock))
                      for _ in range(repetitions)])
    low, middle, high = np.quantile(turns[:, 1] / turns[:, 0], (0, 0.5, 1))
    rate = count / np.median(turns[:, 0]) / 1e6
    return middle, f"{middle:.1f} ({low:.1f}–{high:.1f}), {rate:.2f} M/s"


def require(share: float, least: float, what: str) -> None:
    if share < least:
        raise SystemExit(f"{what} for only {share:.2%} of the points")


def race_open3d(file: Path, side: int, repetitions: int) -> list[float]:
    vertices, faces = triangles_of(file)
    world = raylane.World([raylane.Mesh(vertices, faces, threads=1)])
    # With `nthreads=1` here, Embree would hold the whole process's oneTBB to one thread.
    peer = open3d.t.geometry.RaycastingScene()
    peer.add_triangles(vertices, faces)
    tolerance = 1e-5 * np.abs(vertices).max()
    sets, results = point_sets(vertices, faces, side), []

    for points in sets:
        tensor = open3d.core.Tensor.from_numpy(points)
        sample = points[::7]
        theirs = peer.compute_closest_points(sample, nthreads=1)["points"].numpy()
        excess = world.closest(points).distance[::7] - np.linalg.norm(theirs - sample, axis=1)
        # Open3D's float32 test misses the closest point of some slivers.
        require((excess < tolerance).mean(), 0.9999, f"{file}: ours is as near as Open3D's")
        require((excess > -tolerance).mean(), 0.99, f"{file}: Open3D's is as near as ours")
        results.append(race(lambda: world.closest(points, threads=1),
                            lambda: peer.compute_closest_points(tensor, nthreads=1), len(points),
                            repetitions))

    # Open3D's sign is the parity of a ray's hits, which means nothing unless the mesh is closed.
    grid, tensor = sets[0], open3d.core.Tensor.from_numpy(sets[0])
    expected = world.closest(grid).distance * np.where(world.contains(grid), -1, 1)
    require((world.signed_distance(grid) == expected).mean(), 1, f"{file}: the queries agree")
    results.append(race(lambda: world.signed_distance(grid, threads=1),
                        lambda: peer.compute_signed_distance(tensor, nthreads=1), len(grid),
                        repetitions))
    queries: list[Callable[..., object]] = [world.closest, world.signed_distance]
    for query in queries:
        results.append(race(lambda: query(grid, threads=2), lambda: query(grid, threads=1),
                            len(grid), repetitions, time.perf_counter))
    print(f"| {file.stem} | {' | '.join(cell for _, cell in results)} |", flush=True)
    return [ratio for ratio, _ in results]


def race_libigl(file: Path, side: int, repetitions: int) -> None:
    """libigl builds its tree in each call, so our time also includes all our builds."""
    vertices, faces = triangles_of(file)
    grid = grid_in(vertices, side)
    mesh, doubles = (vertices.astype(np.float64), faces.astype(np.int64)), grid.astype(np.float64)

    def ours() -> Array:
        return raylane.World([raylane.Mesh(vertices, faces, threads=1)]).contains(grid, threads=1)

    sample = np.random.default_rng(1).choice(len(grid), 5000)
    exact = np.abs(igl.winding_number(*mesh, doubles[sample])) > 0.5
    share = (ours()[sample] == exact).mean()
    require(share, 0.999, f"{file}: contains agrees with libigl's exact winding number")
    _, cell = race(ours, lambda: igl.fast_winding_number(*mesh, doubles), len(grid), repetitions)
    print(f"| {file.stem} | {share:.2%} | {cell} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="files that hold meshes alone")
    parser.add_argument("--inside", type=Path, action="append", default=[],
                        help="races contains on this file, on a grid of twice the size")
    parser.add_argument("--size", type=int, default=64, help="points along a side of the grid")
    parser.add_argument("--repetitions", type=int, default=5)
    options = parser.parse_args()
    if options.scenes:
        print(f"| Times Open3D {open3d.__version__}'s speed | {' | '.join(KINDS)} |")
        print("|---" * (len(KINDS) + 1) + "|")
        ratios = [race_open3d(file, options.size, options.repetitions) for file in options.scenes]
        means = np.exp(np.log(ratios).mean(axis=0))
        print(f"| Geometric mean | {' | '.join(f'{mean:.1f}' for mean in means)} |\n")
    if options.inside:
        print("| contains | Agrees with the exact number | Times libigl's fast winding number |\n"
              "|---|---|---|")
    for file in options.inside:
        race_libigl(file, 2 * options.size, options.repetitions)


if __name__ == "__main__":
    main()
