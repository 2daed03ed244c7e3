/// The only file that includes Draco. tinygltf could call it too, but trusts the file's indices.
#include "io/gltf/primitive.hpp"

#include <cstring>

#include <draco/compression/decode.h>

#include "io/model.hpp"

namespace raylane::gltf {
namespace {

int component_type_of(draco::DataType type) {
  // Both list signed and unsigned integers of 8, 16 and 32 bits, in that order.
  if (type >= draco::DT_INT8 && type <= draco::DT_UINT32)
    return TINYGLTF_COMPONENT_TYPE_BYTE + (type - draco::DT_INT8);
  return type == draco::DT_FLOAT32 ? TINYGLTF_COMPONENT_TYPE_FLOAT : -1;
}

}  // namespace

Primitive::Primitive(const File& file, const tinygltf::Primitive& source)
    : mode(source.mode), file_(file), source_(source) {
  if (const Json extension = Json(source.extensions)[draco_extension]) {
    decompress(extension);
  } else if (source.indices != -1) {
    indices.emplace(file, source.indices);
  }
}

std::optional<Accessor> Primitive::attribute(const std::string& name) const {
  if (const auto own = decompressed_.find(name); own != decompressed_.end()) return own->second;
  const auto plain = source_.attributes.find(name);
  if (plain == source_.attributes.end()) return std::nullopt;
  return Accessor(file_, plain->second);
}

void Primitive::decompress(const Json& extension) {
  const std::string_view bytes = bytes_of_view(file_, extension["bufferView"].index());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok())
    throw std::runtime_error("a Draco mesh is damaged: " + decoded.status().error_msg_string());
  const draco::Mesh& mesh = *decoded.value();
  check_mesh_items(std::max(mesh.num_faces(), mesh.num_points() / 3));

  mode = TINYGLTF_MODE_TRIANGLES;
  constexpr std::size_t face_bytes = 3 * sizeof(std::uint32_t);
  std::string& corners = storage_.emplace_back(mesh.num_faces() * face_bytes, '\0');
  for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
    const auto& [a, b, c] = mesh.face(draco::FaceIndex(i));
    const std::array<std::uint32_t, 3> face{a.value(), b.value(), c.value()};
    std::memcpy(&corners[i * face_bytes], face.data(), face_bytes);
  }
  indices.emplace(corners, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, false);

  for (const auto& [name, accessor] : source_.attributes) {
    const int id = extension["attributes"][name].index();
    if (id == -1) continue;
    const draco::PointAttribute* values = mesh.GetAttributeByUniqueId(id);
    if (!values) throw std::runtime_error(fmt::format("a Draco mesh has no attribute {}", id));
    const std::size_t each = values->byte_stride();
    std::string& packed = storage_.emplace_back(mesh.num_points() * each, '\0');
    for (std::uint32_t i = 0; i < mesh.num_points(); ++i) {
      const draco::AttributeValueIndex value = values->mapped_index(draco::PointIndex(i));
      if (value.value() >= values->size()) throw std::runtime_error("a Draco mesh is damaged");
      values->GetValue(value, &packed[i * each]);
    }
    decompressed_[name] = {packed, component_type_of(values->data_type()), values->num_components(),
                           item(file_.accessors, accessor, "accessor").normalized};
  }
}

}  // namespace raylane::gltf
