"""Camera rays from numpy, with normals: raylane against Open3D, and against its own C++."""

import argparse
import json
import subprocess
import time
from pathlib import Path
from typing import Callable

import numpy as np
import open3d  # type: ignore[import]
from numpy.typing import NDArray

import raylane


def camera_rays(camera: raylane.Camera, side: int) -> NDArray[np.float32]:
    """Rows of an origin and a unit direction, as Open3D takes them."""
    forward = np.asarray(camera.direction) / np.linalg.norm(camera.direction)
    right = np.cross(forward, (0, 1, 0)) if forward[::2].any() else np.array([-1, 0, 0])
    right = right / np.linalg.norm(right)
    half = np.tan(np.radians(camera.fov / 2))
    steps = (np.arange(side)[:, None] + 0.5 - side / 2) * (2 * half / side)
    ways = forward + steps * right + steps[:, None] * np.cross(forward, right)
    ways /= np.linalg.norm(ways, axis=-1, keepdims=True)
    return np.dstack([np.broadcast_to(camera.position, ways.shape), ways]).astype(np.float32)


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def own_cpp(bench: Path, file: Path, side: int) -> dict[int, tuple[float, int]]:
    """By the number of threads: the median seconds, and how many rays hit."""
    done = subprocess.run(
        [bench, "--query", file, f"--size={side}", "--benchmark_filter=^query",
         "--benchmark_repetitions=7", "--benchmark_min_time=0.1", "--benchmark_format=json"],
        check=True, stdout=subprocess.PIPE)
    return {int(row["run_name"].rpartition("/")[2]):
            (row["real_time"] / 1000, int(row["label"].split()[0]))
            for row in json.loads(done.stdout)["benchmarks"] if row["name"].endswith("_median")}


def race(file: Path, bench: Path, side: int, repetitions: int) -> None:
    scene = raylane.load_scene(file)
    world, peer = scene.world(), open3d.t.geometry.RaycastingScene()
    for vertices, faces, matrix in scene.meshes():
        peer.add_triangles((vertices @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32), faces)
    rays = camera_rays(scene.camera, side)
    origins, directions, tensor = rays[..., :3], rays[..., 3:], open3d.core.Tensor.from_numpy(rays)

    ours, theirs = world.intersect(origins, directions), peer.cast_rays(tensor)
    same = np.isclose(ours.distance, theirs["t_hit"].numpy(), rtol=1e-3)
    # Real meshes repeat faces, some of them turned over.
    same &= (np.abs((ours.normal * theirs["primitive_normals"].numpy()).sum(axis=-1)) > 0.999) | (
        ours.face < 0)
    if same.mean() < 0.999:
        raise SystemExit(f"{file}: the hits differ from Open3D's for {1 - same.mean():.2%} of rays")

    for threads, (cpp, hits) in own_cpp(bench, file, side).items():
        if abs(hits - np.count_nonzero(ours.face >= 0)) > 1e-3 * side**2:
            raise SystemExit(f"{file}: C++ finds other hits")
        turns = [(seconds_of(lambda: world.intersect(origins, directions, threads=threads)),
                  seconds_of(lambda: peer.cast_rays(tensor, nthreads=threads)))
                 for _ in range(repetitions)]
        python, other = np.median(turns, axis=0)
        print(f"| {file.stem} | {threads} | {1000 * python:.1f} | {1000 * other:.1f} "
              f"| {1000 * cpp:.1f} | {other / python:.1f} | {python / cpp - 1:+.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, help="files that hold meshes alone")
    parser.add_argument("--bench", type=Path, default=Path("build/bench/raylane-bench"))
    parser.add_argument("--size", type=int, default=1024, help="rays a side: a multiple of 64")
    parser.add_argument("--repetitions", type=int, default=9)
    options = parser.parse_args()
    print(f"| Scene | Threads | raylane, ms | Open3D {open3d.__version__}, ms | C++, ms "
          "| Times Open3D's speed | Time over C++ |\n|---|---|---|---|---|---|---|")
    for file in options.scenes:
        race(file, options.bench, options.size, options.repetitions)


if __name__ == "__main__":
    main()
