#include "io/assimp.hpp"

#include <span>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>
#include <fmt/format.h>

#include "io/limits.hpp"
#include "io/polygon.hpp"

namespace raylane {
namespace {

Vec3 vec3_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

void add_faces(const aiMesh& source, std::uint32_t first, MeshData& mesh, ModelReading& reading) {
  std::vector<std::uint32_t> corners;
  for (const aiFace& face : std::span(source.mFaces, source.mFaces ? source.mNumFaces : 0)) {
    if (face.mNumIndices == 2) reading.omissions.add("lines");
    if (face.mNumIndices < 3) continue;
    corners.assign(face.mIndices, face.mIndices + face.mNumIndices);
    for (std::uint32_t& corner : corners) {
      if (corner >= source.mNumVertices) {
        throw std::runtime_error(
            fmt::format("a face has vertex {} of only {}", corner, source.mNumVertices));
      }
      corner += first;
      if (!is_finite(mesh.vertices[corner]))
        throw std::runtime_error("a face has a vertex that is not a finite number");
    }
    check_mesh_items(double(mesh.faces.size() + corners.size() - 2));
    add_polygon(corners, mesh);
  }
}

}  // namespace

MeshData import_mesh(std::string_view bytes, const std::string& format, ModelReading& reading) {
  Assimp::Importer importer;
  // The format's name picks that one reader, and no step follows it.
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, format.c_str());
  if (!scene) throw std::runtime_error(fmt::format("it is damaged: {}", importer.GetErrorString()));
  reading.report(0.9);

  MeshData mesh;
  Appearance looks;
  // An STL's normals are only those of its faces. A PLY is a single mesh.
  const bool ply = format == "ply";
  for (const aiMesh* source : std::span(scene->mMeshes, scene->mNumMeshes)) {
    const std::size_t first = mesh.vertices.size();
    if (first == 0) mesh.vertices.reserve(source->mNumVertices);
    for (unsigned i = 0; source->mVertices && i < source->mNumVertices; ++i) {
      const Vec3 position = vec3_of(source->mVertices[i]);
      // Scanners mark in this way the points that they missed.
      if (!source->HasFaces() && !is_finite(position)) continue;
      mesh.vertices.push_back(position);
      if (ply && source->HasNormals()) {
        const Vec3 normal = unit(vec3_of(source->mNormals[i]));
        mesh.normals.push_back(is_finite(normal) ? normal : Vec3{});
      }
      if (ply && reading.materials && source->HasVertexColors(0)) {
        const aiColor4D& colour = source->mColors[0][i];
        looks.vertex_colours.push_back(from_srgb(colour.r, colour.g, colour.b));
      }
    }
    if (source->mVertices) add_faces(*source, first, mesh, reading);
    if (!source->HasFaces() && ply) make_cloud(mesh);
  }
  std::ranges::replace_if(mesh.vertices, std::not_fn(is_finite), Vec3{});
  if (!looks.vertex_colours.empty()) {
    looks.materials = {std::make_shared<ModelMaterial>()};
    mesh.appearance = std::make_shared<const Appearance>(std::move(looks));
  }
  return mesh;
}

}  // namespace raylane
