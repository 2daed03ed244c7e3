"""Meshes, worlds, and the questions that rays and points ask of them."""

from __future__ import annotations

import math
import operator
from functools import cached_property
from typing import (Any, Callable, Collection, Iterable, Mapping, NamedTuple, Optional, Union,
                    cast)

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as check
from . import _native, _surface
from ._pickling import Picklable
from ._waiting import QUICK_BUILD, QUICK_REFIT, interruptibly

Ignore = Optional[tuple[ArrayLike, ArrayLike]]
Instances = Union[int, Iterable[int], None]

# In the order of query::Hits.
_FIELDS = {"distance": ("f4", ()), "instance": ("i4", ()), "face": ("i4", ()),
           "normal": ("f4", (3,)), "barycentric": ("f4", (2,))}
# In the order of query::Closest.
_CLOSEST_FIELDS = {"distance": ("f4", ()), "point": ("f8", (3,)), **_FIELDS}
_EVERY_FIELD = list(_FIELDS), 2**len(_FIELDS) - 1


def _fields_of(only: Collection[str], **others: object) -> tuple[list[str], int]:
    """The fields that `only` names, in order, and a bit for each. It may also name `others`."""
    names = [only] if isinstance(only, str) else list(only)
    for name in names:
        check.choice("Each of only", name, {**others, **_FIELDS})
    return ([name for name in _FIELDS if name in names],
            sum(1 << bit for bit, name in enumerate(_FIELDS) if name in names))


def _vertices_of(vertices: ArrayLike) -> check.Array:
    points = check.reals("vertices", vertices)
    if points.shape[1:] != (3,):
        raise ValueError(f"vertices must have the shape (n, 3), not {points.shape}")
    return points


class Mesh(Picklable):
    """Triangles under a tree of their own, ready to be placed in any number of worlds.

    `vertices` is (n, 3) numbers and `faces` is (m, 3) indices of them. Neither is kept. float64
    vertices keep their precision far from the origin. `threads` is 0 for all, here as everywhere.
    """

    __module__ = "raylane"  # Pickles store it.
    _derived = "_native", "_size"

    def __init__(self, vertices: ArrayLike, faces: ArrayLike, *, threads: int = 0) -> None:
        points = _vertices_of(vertices)
        corners = check.integers("faces", faces, 0, min(len(points), 2**32) - 1)
        if corners.shape[1:] != (3,):
            raise ValueError(f"faces must have the shape (m, 3), not {corners.shape}")
        self._build(_native.triangles, [points, corners.astype(np.uint32).ravel()], len(corners),
                    threads)

    def _build(self, make: Callable[..., _native.Mesh], arrays: list[check.Array], count: int,
               threads: int) -> None:
        threads = check.thread_count(threads)
        copies = [array.copy() for array in arrays]  # Other threads run during the build.
        self._size = count
        self._native = interruptibly(lambda: make(*copies, threads), quick=count < QUICK_BUILD)

    def _restore(self, content: object) -> None:
        self._native = interruptibly(lambda: _native.restore_mesh(content))
        self._size = _native.face_count(self._native)

    @classmethod
    def _of_solids(cls, make: Callable[..., _native.Mesh], radii: ArrayLike, threads: int,
                   **points: ArrayLike) -> Mesh:
        ends = {name: check.vectors(name, values) for name, values in points.items()}
        sizes = check.reals("radii", radii)
        shape = check.common_shape(**{name: end.shape[:-1] for name, end in ends.items()},
                                   radii=sizes.shape)
        arrays = [check.flat(end, shape, (3,)) for end in ends.values()]
        mesh = cls.__new__(cls)
        mesh._build(make, [*arrays, check.flat(sizes, shape)], math.prod(shape), threads)
        return mesh

    @classmethod
    def spheres(cls, centres: ArrayLike, radii: ArrayLike, *, threads: int = 0) -> Mesh:
        """Exact spheres. Each counts as a face, and the arguments broadcast."""
        return cls._of_solids(_native.spheres, radii, threads, centres=centres)

    @classmethod
    def cylinders(cls, bases: ArrayLike, tops: ArrayLike, radii: ArrayLike, *,
                  threads: int = 0) -> Mesh:
        """Exact cylinders, from the centre of one flat cap to that of the other."""
        return cls._of_solids(_native.cylinders, radii, threads, bases=bases, tops=tops)

    @classmethod
    def cones(cls, bases: ArrayLike, apexes: ArrayLike, radii: ArrayLike, *,
              threads: int = 0) -> Mesh:
        """Exact cones, from the centre of a flat base of that radius to an apex."""
        return cls._of_solids(_native.cones, radii, threads, bases=bases, apexes=apexes)

    def deformed(self, vertices: ArrayLike, *, threads: int = 0) -> Mesh:
        """A new mesh of the same triangles, with as many new vertices.

        Its tree is refitted, which is much quicker than building one, until that has made it poor;
        then it is built again.
        """
        points, threads = _vertices_of(vertices), check.thread_count(threads)
        mesh = type(self).__new__(type(self))
        mesh._size = self._size
        mesh._native = interruptibly(lambda: self._native.deformed(points, threads),
                                     quick=self._size < QUICK_REFIT)
        return mesh

    @property
    def closed(self) -> bool:
        """Whether it has no holes: it is solids, or each edge has an even number of faces."""
        return self._native.closed()


class Hits:
    """Each ray's nearest hit, in arrays that have the rays' leading shape.

    distance     in the world's units; infinity for a miss
    instance     an index into the list that made the world; -1 for a miss
    face         an index into that mesh's faces; -1 for a miss
    normal       (..., 3): along (b - a) x (c - a) in world space, at unit length; 0 for a miss
    barycentric  (..., 2): the weights of the corners b and c; 0 for a miss
    point        (..., 3) in float64; 0 for a miss
    """

    __module__ = "raylane"  # Pickles store it.
    # Beside the fields: the world, and a copy of the rays if it has solids. `point` needs them.
    __slots__ = "__dict__", "__weakref__", "_source"
    _source: tuple[_native.World, Optional[tuple[check.Array, check.Array]]]

    distance: NDArray[np.float32]
    instance: NDArray[np.int32]
    face: NDArray[np.int32]
    normal: NDArray[np.float32]
    barycentric: NDArray[np.float32]

    @cached_property
    def point(self) -> NDArray[np.float64]:
        """Where each ray hits. It is worked out when it is first asked for."""
        if not hasattr(self, "_source"):
            raise AttributeError("These hits have no point, as `only` did not name it")
        return _surface.points_of(self._source[0], self, self._source[1])

    def __getstate__(self) -> dict[str, Any]:
        """The points go with it, and the world does not."""
        return {**vars(self), "point": self.point} if hasattr(self, "point") else vars(self)

    def __repr__(self) -> str:
        return f"Hits({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Crossings(NamedTuple):
    """A row for each hit, by ray and then by distance. The fields are those of `Hits`, and `ray`,
    which indexes the rays' flattened leading shape. Those that `only` left out are None."""

    ray: NDArray[np.int64]
    distance: NDArray[np.float32]
    instance: NDArray[np.int32]
    face: NDArray[np.int32]
    normal: NDArray[np.float32]
    barycentric: NDArray[np.float32]


class Closest:
    """The closest point of the surface, in arrays that have the points' leading shape.

    `point` is (..., 3) in float64, and 0 for a miss. The other fields are those of `Hits`. A face
    of no area has the normal 0.
    """

    distance: NDArray[np.float32]
    point: NDArray[np.float64]
    instance: NDArray[np.int32]
    face: NDArray[np.int32]
    normal: NDArray[np.float32]
    barycentric: NDArray[np.float32]

    def __repr__(self) -> str:
        return f"Closest({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _is_pair(value: object) -> bool:
    """Whether it is a mesh and something for its matrix."""
    return isinstance(value, (tuple, list)) and len(value) == 2 and isinstance(value[0], Mesh)


class World(Picklable):
    """Instances of meshes: each is a `Mesh`, or a pair of one and a 4 x 4 matrix.

    A matrix acts on column vectors, and may be any finite affine transform. A world never changes,
    so any number of threads may use it at once.

    In the queries, `origins` and `directions` have the shape (..., 3). They broadcast against each
    other, against `near` and `far`, between which hits lie, and against `ignore`, a pair of an
    instance and a face that the ray never hits. Distances are in the world's units, whatever a
    direction's length. A ray that is not finite, or has no direction, hits nothing.

    Every query takes `ignore_instances`, the indices of instances that it treats as absent.

    For experiments, every query takes a `backend`: "scalar", "sse4.2", "avx2", "avx512" or "neon".
    The queries of rays also take a `traversal`: "tiles", "packets", "streams", "single" or "brute".
    Both change the speed, and change the results only by rounding.
    """

    __module__ = "raylane"  # Pickles store it.
    _derived = "_native", "_matrices", "_bounds", "_has_solids", "_last_without"
    _last_without: Optional[tuple[list[int], World]] = None

    def __init__(self, instances: Iterable[Union[Mesh, tuple[Mesh, ArrayLike]]], *,
                 threads: int = 0) -> None:
        if isinstance(instances, Mesh):
            raise TypeError("A World takes a list of instances: World([mesh])")
        meshes, matrices, identity = [], dict[int, ArrayLike](), np.eye(4)
        for index, instance in enumerate(instances):
            pair = (instance, identity) if isinstance(instance, Mesh) else instance
            if not _is_pair(pair):
                raise TypeError(f"Instance {index} must be a raylane.Mesh, or a pair of one and a "
                                f"matrix; not this {type(instance).__name__}")
            meshes.append(pair[0]._native)
            matrices[index] = pair[1]
        self._native = _native.World(meshes, check.matrices(matrices), check.thread_count(threads))

    @classmethod
    def _of(cls, native: _native.World) -> World:
        world = cls.__new__(cls)
        world._native = native
        return world

    def _restore(self, content: object) -> None:
        self._native = interruptibly(lambda: _native.restore_world(content))

    def __len__(self) -> int:
        return self._native.size()

    @property
    def matrices(self) -> NDArray[np.float64]:
        """Of its instances: (n, 4, 4), and read-only. Change a copy, and pass that to `moved`."""
        return self._matrices

    @property
    def bounds(self) -> NDArray[np.float64]:
        """(2, 3): the lowest and the highest corner of the tightest box around all faces. With no
        faces, the first is +infinity and the second -infinity."""
        return self._bounds

    @cached_property
    def _matrices(self) -> NDArray[np.float64]:
        tops = np.empty((len(self), 3, 4))
        _native.matrices(self._native, tops.ravel())
        matrices = np.tile(np.eye(4), (len(self), 1, 1))
        matrices[:, :3] = tops
        matrices.flags.writeable = False
        return matrices

    @cached_property
    def _bounds(self) -> NDArray[np.float64]:
        return np.frombuffer(bytes(_native.bounds(self._native))).reshape(2, 3)

    @cached_property
    def _has_solids(self) -> bool:
        return _native.has_solids(self._native)

    def moved(self,
              matrices: Union[Mapping[int, Union[ArrayLike, Mesh, tuple[Mesh, ArrayLike]]],
                              ArrayLike], *, threads: int = 0) -> World:
        """A new world in which each of these instances has a new matrix, a new mesh, or a pair of a
        new mesh and a new matrix. An (n, 4, 4) array gives all of them new matrices. No mesh is
        built again."""
        if not isinstance(matrices, Mapping):
            tops = check.all_matrices(matrices, len(self))
            return World._of(self._native.moved(range(len(self)), tops, [],
                                                check.thread_count(threads)))
        moves, meshes, count = dict[int, Any](), [], self._native.size()
        for key, change in matrices.items():
            index = operator.index(key)
            if not 0 <= index < count:
                raise ValueError(f"Instance {index} is out of range: the world has {count}")
            if isinstance(change, Mesh):
                meshes.append((index, change._native))
            elif _is_pair(change):
                mesh, moves[index] = cast(tuple[Mesh, ArrayLike], change)
                meshes.append((index, mesh._native))
            else:
                moves[index] = change
        return World._of(self._native.moved(list(moves), check.matrices(moves), meshes,
                                            check.thread_count(threads)))

    def _ask(self, query: Callable[..., Optional[tuple[Any, ...]]], origins: ArrayLike,
             directions: ArrayLike, near: ArrayLike, far: ArrayLike, ignore: Ignore,
             ignore_instances: Instances, *options: object) -> tuple[Any, ...]:
        """Checks take longer than a ray, so the arguments are first offered as they are."""
        found = None
        absent = None if ignore_instances is None else check.instances(ignore_instances, len(self))
        if ignore is None:
            found = query(self._native, (origins, directions, near, far, None, None, absent),
                          *options)
        if found is None:
            rays = check.rays(origins, directions, near, far, ignore)
            found = query(self._native, (*rays, absent), *options)
        assert found is not None
        return found

    def intersect(self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0,
                  far: ArrayLike = np.inf, *, ignore: Ignore = None,
                  only: Optional[Collection[str]] = None, threads: int = 0,
                  ignore_instances: Instances = None, backend: str = "auto",
                  traversal: str = "auto") -> Hits:
        """Each ray's nearest hit. With `only`, such as ["distance"], no other field is found."""
        wanted = None if only is None else [only] if isinstance(only, str) else list(only)
        names, bits = _EVERY_FIELD if wanted is None else _fields_of(wanted, point=None)
        if wanted is not None and "point" in wanted:
            every = self.intersect(origins, directions, near, far, ignore=ignore, threads=threads,
                                   ignore_instances=ignore_instances, backend=backend,
                                   traversal=traversal)
            some = Hits()
            some.__dict__ = {name: getattr(every, name) for name in (*names, "point")}
            return some
        hits = Hits()
        hits.__dict__ = dict(zip(names, self._ask(
            _native.intersect, origins, directions, near, far, ignore, ignore_instances, bits,
            check.thread_count(threads), check.trace_options(backend, traversal))))
        if wanted is None:
            # The caller may change the arrays before asking for `point`.
            hits._source = self._native, (
                (check.copy_of(origins), check.copy_of(directions)) if self._has_solids else None)
        return hits

    def interpolate(self, hits: Union[Hits, Crossings, Closest], values: _surface.VertexValues, *,
                    normals: bool = False) -> NDArray[Any]:
        """The values of the vertices around each of this world's hits, blended; 0 for a miss.

        `values` has a row of any shape for each vertex of the meshes that are hit, or is a dict
        from the index of an instance to such an array. Other instances then get 0. A solid counts
        as one vertex. With `normals`, the rows are normals in their mesh's own coordinates, and
        the results are in the world's, at unit length.
        """
        return _surface.interpolate(self._native, hits, values, self.matrices if normals else None)

    def occluded(self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0,
                 far: ArrayLike = np.inf, *, ignore: Ignore = None,
                 threads: int = 0, ignore_instances: Instances = None, backend: str = "auto",
                 traversal: str = "auto") -> NDArray[np.bool_]:
        """Whether each ray hits anything."""
        blocked: NDArray[np.bool_] = self._ask(
            _native.occluded, origins, directions, near, far, ignore, ignore_instances,
            check.thread_count(threads), check.trace_options(backend, traversal))[0]
        return blocked

    def count(self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0,
              far: ArrayLike = np.inf, *, ignore: Ignore = None,
              threads: int = 0, ignore_instances: Instances = None, backend: str = "auto",
              traversal: str = "auto") -> NDArray[np.int32]:
        """How often each ray crosses a surface. Through a shared edge or corner, that is once."""
        counts: NDArray[np.int32] = self._ask(
            _native.count, origins, directions, near, far, ignore, ignore_instances,
            check.thread_count(threads), check.trace_options(backend, traversal))[0]
        return counts

    def crossings(self, origins: ArrayLike, directions: ArrayLike, near: ArrayLike = 0,
                  far: ArrayLike = np.inf, *, ignore: Ignore = None, threads: int = 0,
                  only: Optional[Collection[str]] = None, ignore_instances: Instances = None,
                  backend: str = "auto", traversal: str = "auto") -> Crossings:
        """Every hit that `count` counts, in order. With `only`, such as ["distance"], no other
        field but `ray` is kept."""
        names, bits = _EVERY_FIELD if only is None else _fields_of(only, ray=None)
        ray, *columns = self._ask(_native.crossings, origins, directions, near, far, ignore,
                                  ignore_instances, bits, check.thread_count(threads),
                                  check.trace_options(backend, traversal))
        fields: dict[str, Any] = dict.fromkeys(_FIELDS)
        for name, column in zip(names, columns):
            kind, row = _FIELDS[name]
            fields[name] = np.frombuffer(column, kind).reshape(-1, *row)
        return Crossings(np.frombuffer(ray, np.int64), **fields)

    def closest(self, points: ArrayLike, max_distance: ArrayLike = np.inf, *,
                only: Optional[Collection[str]] = None, threads: int = 0,
                ignore_instances: Instances = None, backend: str = "auto") -> Closest:
        """For each point, the closest one of any face; or a miss, if that is beyond `max_distance`.

        The two broadcast, and points may come in any order. `only` is as for `intersect`.
        """
        array, limits = check.vectors("points", points), check.reals("max_distance", max_distance)
        shape = check.common_shape(points=array.shape[:-1], max_distance=limits.shape)
        found, trace = Closest(), check.trace_options(backend)
        for name in _CLOSEST_FIELDS if only is None else [only] if isinstance(only, str) else only:
            kind, row = check.choice("Each of only", name, _CLOSEST_FIELDS)
            setattr(found, name, np.empty(shape + row, kind))
        out = [getattr(found, name, np.empty(0)).ravel() for name in _CLOSEST_FIELDS]
        if any(field.size for field in out):
            _native.closest(self._without(ignore_instances, threads),
                            check.flat(array, shape, (3,)), check.flat(limits, shape), out,
                            check.thread_count(threads), trace)
        return found

    def signed_distance(self, points: ArrayLike, *, threads: int = 0,
                        ignore_instances: Instances = None,
                        backend: str = "auto") -> NDArray[np.float32]:
        """The distance to the closest point, negative where `contains` is true."""
        return self._of_points(_native.signed_distance, "f4", points, threads, ignore_instances,
                               backend)

    def winding_number(self, points: ArrayLike, *, threads: int = 0,
                       ignore_instances: Instances = None,
                       backend: str = "auto") -> NDArray[np.float32]:
        """How often the surface wraps around each point: 1 inside a shell that faces outwards, 0
        outside, and in between near a hole. Repeated and flipped faces are put right first."""
        return self._of_points(_native.winding_number, "f4", points, threads, ignore_instances,
                               backend)

    def contains(self, points: ArrayLike, *, threads: int = 0,
                 ignore_instances: Instances = None, backend: str = "auto") -> NDArray[np.bool_]:
        """Whether each point is within a solid or a closed mesh, or the open meshes together have
        a winding number there whose magnitude is over 1/2."""
        return self._of_points(_native.contains, "?", points, threads, ignore_instances, backend)

    def _of_points(self, ask: Callable[..., None], kind: str, points: ArrayLike, threads: int,
                   ignore_instances: Instances, backend: str) -> check.Array:
        array = check.vectors("points", points)
        out = np.empty(array.shape[:-1], kind)
        ask(self._without(ignore_instances, threads), array.reshape(-1, 3), out.ravel(),
            check.thread_count(threads), check.trace_options(backend))
        return out

    def _without(self, instances: Instances, threads: int) -> _native.World:
        """For point queries, a world in which these instances have no faces. The last is kept."""
        absent = [] if instances is None else check.instances(instances, len(self))
        if not absent:
            return self._native
        last = self._last_without
        if last is None or last[0] != absent:
            nothing = Mesh(np.empty((0, 3)), np.empty((0, 3), int))
            last = self._last_without = absent, self.moved(dict.fromkeys(absent, nothing),
                                                           threads=threads)
        return last[1]._native
