#include "shade/materials.hpp"

#include <bit>
#include <numbers>
#include <numeric>

#include "core/picture.hpp"

namespace raylane::kernel {
namespace {

/// Pieces beyond this many emitters are found only by the paths that run into them.
constexpr std::size_t most_emitters = 1 << 21;

std::int32_t packed(Colour colour) { return colour.r | colour.g << 8 | colour.b << 16; }

void lay_out(const Shape& shape, const LocalFrame& frame, Finish& finish) {
  PatternFrame pattern(shape);
  if (std::holds_alternative<Plane>(shape)) {
    // A plane's point may be anywhere. Whole repeats of the pattern bring it near the anchor.
    constexpr double repeat = checker_cell * cells_around;
    const Vec3 away = pattern.origin - frame.anchor;
    pattern.origin = frame.anchor + pattern.x * std::fmod(dot(away, pattern.x), repeat) +
                     pattern.z * std::fmod(dot(away, pattern.z), repeat);
  }
  finish.origin = vector_of<float>(frame.to_local(pattern.origin));
  finish.x = vector_of<float>(pattern.x);
  finish.y = vector_of<float>(pattern.y);
  finish.z = vector_of<float>(pattern.z);
  finish.cells_per_unit = float(1 / (checker_cell * frame.scale));
  finish.diameter = float(pattern.diameter / checker_cell);
  if (finish.material->checker) finish.checker = packed(*finish.material->checker);
}

void fit_to(const Piece& piece, bool is_flat, Finish& finish) {
  const MeshData& mesh = piece.data;
  const double determinant = piece.to_world.determinant();
  const Affine turning = Affine::scaling(1 / std::cbrt(std::abs(determinant)), {}) * piece.to_world;
  finish.mesh = &mesh;
  finish.appearance = finish.material->from_file ? mesh.appearance.get() : nullptr;
  finish.for_steps = rows_of<float>(piece.to_world.rows);
  finish.for_normals = rows_of<float>(turning.for_normals());
  finish.has_faces = mesh.point_radius == 0;
  finish.smooth = finish.has_faces && !mesh.normals.empty();
  finish.inside_out = is_flat && determinant < 0 && finish.has_faces;
}

template <class Test>
bool any_material(const Finish& finish, const Test& test) {
  return finish.appearance &&
         std::ranges::any_of(finish.appearance->materials, [&](const auto& m) { return test(*m); });
}

template <class S>
void add_emitter(const S& s, const Vec3f& emission, std::vector<Emitter>& emitters) {
  if (emission == Vec3f{}) return;
  if constexpr (std::is_same_v<S, Sphere>) {
    emitters.push_back({vector_of<float>(s.centre), {}, {}, float(s.diameter / 2), emission});
  } else if constexpr (std::is_same_v<S, Triangle>) {
    emitters.push_back({vector_of<float>(s.a), vector_of<float>(s.b - s.a),
                        vector_of<float>(s.c - s.a), 0, emission});
  }
}

double power_of(const Emitter& e) {
  const double area = length(cross(vector_of<double>(e.to_b), vector_of<double>(e.to_c))) / 2 +
                      4 * std::numbers::pi * e.radius * e.radius;
  return std::isfinite(area) ? area * (e.emission.x + e.emission.y + e.emission.z) : 0;
}

}  // namespace

Vec3f Finish::steady_emission(const ModelMaterial* model) const {
  const auto emit = float(material->emit);
  const auto [r, g, b] = material->colour;
  if (!model) return Vec3f{linear_bytes[r], linear_bytes[g], linear_bytes[b]} * emit;
  const bool varies =
      model->emission_map.image || model->alpha_cutoff > 0 ||
      (emit > 0 && (model->colour_map.image || !appearance->vertex_colours.empty()));
  return varies
             ? Vec3f{}
             : model->emission + Vec3f{model->colour[0], model->colour[1], model->colour[2]} * emit;
}

Lottery::Lottery(const std::vector<double>& weights)
    : starts(std::bit_ceil(weights.size()), 1 << 30),
      total(std::reduce(weights.begin(), weights.end())) {
  double before = 0;
  for (std::size_t i = 0; i < weights.size() && total > 0; before += weights[i++]) {
    starts[i] = std::int32_t(std::lround(before / total * 0x1p30));
  }
}

Materials::Materials(const Scene& scene, const ShapeList& flat, const Assembly& assembly)
    : runs(flat.primitive_count() / 32 + 1) {
  const LocalFrame& frame = assembly.flat->frame;
  std::int32_t primitives = 0;

  const auto add = [&](const Object& object, const Piece* piece) {
    const Material& m = object.material;
    const bool is_flat = !piece || flat.holds(*piece), has_pattern = m.checker || m.bump;
    Finish finish{.material = &m, .first_primitive = is_flat ? primitives : 0};
    if (piece) fit_to(*piece, is_flat, finish);
    if (has_pattern) lay_out(object.shape, frame, finish);
    const bool has_details = finish.appearance || m.rough > 0 || m.glass > 0 || m.emit > 0;

    const int count = piece ? piece->count() : 1;
    if (!m.checker && emitters.size() + count <= most_emitters &&
        (m.emit > 0 ||
         any_material(finish, [](auto& model) { return model.emission != Vec3f{}; }))) {
      finish.can_be_sampled = piece || std::holds_alternative<Sphere>(object.shape) ||
                              std::holds_alternative<Triangle>(object.shape);
      for (int face = 0; face < count; ++face) {
        const auto add_one = [&](const auto& s) {
          add_emitter(s, finish.steady_emission(finish.material_of(face)), emitters);
        };
        piece ? piece->with_primitive(face, add_one)
              : std::visit([&](const auto& s) { add_one(frame.to_local(s)); }, object.shape);
      }
    }

    Paint paint{packed(m.colour), float(m.reflect)};
    if (has_pattern || has_details || finish.smooth) {
      paint.finish = std::int32_t(finishes.size());
      finishes.push_back(finish);
    }
    (is_flat ? paints : of_instances).push_back(paint);
    if (is_flat) runs[primitives / 32].starts |= 1U << primitives % 32, primitives += count;
    smooth |= finish.smooth;
    detailed |= has_details;
    masked |= any_material(finish, [](auto& model) { return model.alpha_cutoff > 0; });
    glassy |=
        m.glass > 0 || any_material(finish, [](auto& model) { return model.transmission > 0; });
  };
  for (const Object& object : scene.objects) {
    const Mesh* mesh = std::get_if<Mesh>(&object.shape);
    mesh ? for_each_piece(frame.to_local(*mesh), [&](const Piece& piece) { add(object, &piece); })
         : add(object, nullptr);
  }
  for (std::size_t i = 1; i < runs.size(); ++i)
    runs[i].before = runs[i - 1].before + std::popcount(runs[i - 1].starts);

  std::vector<double> powers(emitters.size());
  std::ranges::transform(emitters, powers.begin(), power_of);
  by_power = Lottery(powers);
}

}  // namespace raylane::kernel
