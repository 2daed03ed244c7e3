#include "shade/back_faces.hpp"

namespace raylane::kernel {

bool has_culled_back(const Materials& materials, query::Face face) {
  const ModelMaterial* model = materials.model_at(face);
  return model && model->one_sided &&
         materials.all_details[materials.basic_material_at(face).details].has_faces &&
         materials.glass_at(face) != Materials::Glass::solid;
}

BackFaceFilter::BackFaceFilter(const TopLevelBvh& top_level, const Materials& materials,
                               const Vector3<const float*>& directions, HitFilter* next)
    : HitFilter(Scope::every_surface),
      top_level_(top_level),
      materials_(materials),
      directions_(directions),
      next_(next) {}

BackFaceFilter::~BackFaceFilter() = default;

bool BackFaceFilter::accepts(const FoundHit& hit) {
  const query::Face face = top_level_.face_of(hit.instance, hit.primitive);
  if (has_culled_back(materials_, face) && is_from_behind(hit)) return false;
  return !next_ || !is_translucent(hit) || next_->accepts(hit);
}

/// For a hit on a triangle. It is decided in the coordinates of the instance, where a matrix that
/// mirrors has been undone. Only a mirrored copy in a merged tree winds the other way.
bool BackFaceFilter::is_from_behind(const FoundHit& hit) const {
  const Instance& instance = top_level_.instances[hit.instance];
  const BottomLevelBvh& geometry = *instance.bvh;
  const Ref ref = geometry.places[hit.primitive];
  const auto corner = [&](int field) {
    const auto& fields = geometry.leaf<Triangle>(ref).fields;
    return Vec3{fields[field][ref.place()], fields[field + 1][ref.place()],
                fields[field + 2][ref.place()]};
  };
  const Vec3 normal = cross(corner(3) - corner(0), corner(6) - corner(0));
  const Vec3 direction{directions_.x[hit.ray], directions_.y[hit.ray], directions_.z[hit.ray]};
  const Members& members = geometry.members;
  const bool is_mirrored = members.any_mirrored() && members.is_mirrored(members.of(hit.primitive));
  return (dot(normal, instance.rows * direction) > 0) != is_mirrored;
}

bool BackFaceFilter::is_translucent(const FoundHit& hit) const {
  const BottomLevelBvh& geometry = *top_level_.instances[hit.instance].bvh;
  const Ref ref = geometry.places[hit.primitive];
  if (ref.type() != Types::index<Triangle>) return false;
  const FaceOpacity* face = geometry.opacity_at(geometry.leaf<Triangle>(ref), ref.place());
  return face && face->translucent;
}

}  // namespace raylane::kernel
