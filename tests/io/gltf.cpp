/// glTF files, which the tests write themselves.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "core/camera.hpp"
#include "io/model_fixtures.hpp"

using namespace raylane;
using namespace raylane::test;

namespace {

constexpr int int8 = 5120, uint8 = 5121, int16 = 5122, uint16 = 5123, float32 = 5126;

/// At first one node with the unit triangle, whose positions are accessor 0.
class Gltf {
 public:
  Gltf() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, float32, "VEC3", 3); }

  int add_view(const std::string& bytes) {
    json_["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
    buffer_ += bytes + std::string(-bytes.size() % 4, '\0');
    return int(json_["bufferViews"].size()) - 1;
  }

  /// Accessors and views are numbered in the order in which they are added.
  template <class T>
  void add(const std::vector<T>& values, int component, const char* type, int count) {
    const int view = add_view(bytes_of(values));
    json_["accessors"].push_back(
        {{"bufferView", view}, {"componentType", component}, {"type", type}, {"count", count}});
  }

  /// Sets what a JSON pointer leads to. `@` stands for the pointer of the first primitive.
  Gltf& set(std::string pointer, std::string_view value) {
    if (pointer.starts_with('@')) pointer.replace(0, 1, "/meshes/0/primitives/0");
    json_[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(value);
    return *this;
  }

  [[nodiscard]] std::string glb() const {
    nlohmann::json json = json_;
    json["buffers"][0]["byteLength"] = buffer_.size();
    std::string text = json.dump();
    text.append(-text.size() % 4, ' ');
    const auto word = [](std::size_t n) { return bytes_of<std::uint32_t>({std::uint32_t(n)}); };
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
           text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
  }

  [[nodiscard]] LoadResult load(const LoadOptions& options = {}) const {
    return load_bytes(scratch, "a.GLB", glb(), options);
  }

  /// As text, with its buffer in the file `name`, which `uri` is to lead to.
  [[nodiscard]] LoadResult load_apart(const std::string& name, const std::string& uri) const {
    nlohmann::json json = json_;
    json["buffers"][0] = {{"byteLength", buffer_.size()}, {"uri", uri}};
    scratch.write(name, buffer_);
    return load_bytes(scratch, "a.gltf", json.dump());
  }

  /// Gives the triangle texture coordinates and material 0. Texture n shows the nth of `images`.
  void add_textures(const std::vector<std::string>& images) {
    set("@/attributes/TEXCOORD_0", std::to_string(json_["accessors"].size()));
    add<float>({0, 0, 1, 0, 0, 1}, float32, "VEC2", 3);
    set("@/material", "0").set("/materials/0", "{}");
    for (const std::string& bytes : images) {
      const int view = add_view(bytes);
      json_["images"].push_back({{"bufferView", view}});
      const std::size_t image = json_["images"].size() - 1;
      json_["textures"].push_back({{"source", image}});
    }
  }

  [[nodiscard]] ModelMaterial material() const { return *appearance().materials.at(0); }
  [[nodiscard]] std::vector<Vec3> corners() const { return corners_of(scene_of(load())); }
  [[nodiscard]] Appearance appearance() const {
    return *model_of(scene_of(load())).parts.at(0).data->appearance;
  }

  Scratch scratch;

 private:
  nlohmann::json json_ = nlohmann::json::parse(R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  std::string buffer_;
};

}  // namespace

TEST_CASE("a glTF's buffer may be within it, beside it or in a data URI") {
  const Gltf file;
  CHECK(file.corners() == unit_triangle);
  CHECK(corners_of(scene_of(file.load_apart("a b+c.bin", "a%20b+c.bin"))) == unit_triangle);
  CHECK(corners_of(scene_of(file.load_apart("Data/A.BIN", "data\\a.bin"))) == unit_triangle);
  const std::string data = "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  CHECK(corners_of(scene_of(file.load_apart("unused", data))) == unit_triangle);
  check_says(file.load_apart("b.bin", "c.bin"), false, "c.bin");
  check_says(file.load_apart("b.bin", "scheme://nowhere/b.bin"), false, "a URL");
}

TEST_CASE("a buffer may be shorter than its file, and a data URI may be spelt in any way") {
  Gltf file;
  const std::string zeros(16, 'A'), rest = "AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  const auto head = GENERATE(as<std::string>(), "DATA:x/y;charset=utf-8;BASE64,", "data:;base64,");
  const std::string unbroken = zeros + rest + "AA==", wrapped = zeros + "\r\n" + rest + "AA%3D%3D";
  for (const std::string& data : {unbroken, wrapped})
    CHECK(corners_of(scene_of(file.load_apart("unused", head + data))) == unit_triangle);
  check_says(file.load_apart("unused", head + zeros), false, "12 bytes, and should have 36");
  check_says(file.load_apart("unused", head + "*"), false, "not base64");

  std::string escaped = "data:,";
  for (const char byte : bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}))
    escaped += fmt::format("%{:02x}", std::uint8_t(byte));
  CHECK(corners_of(scene_of(file.load_apart("unused", escaped))) == unit_triangle);
  CHECK(corners_of(scene_of(file.load_apart("100%.bin", "100%.bin"))) == unit_triangle);
  CHECK(file.set("/buffers/1", R"({"uri": "unused.bin", "byteLength": 1})").corners() ==
        unit_triangle);
}

TEST_CASE("a whole number may be written with a point or an exponent") {
  Gltf file;
  file.add<std::uint8_t>({9, 9, 2, 0, 1}, uint8, "SCALAR", 3);
  file.set("/accessors/1", R"({"bufferView": 1.0, "byteOffset": 0.2e1, "componentType": 5121.0,
                               "type": "SCALAR", "count": 3.0})");
  file.set("/nodes", R"([{"children": [1.0]}, {"mesh": -0.0}])");
  file.set("@/indices", "1e0").set("@/mode", "4.0").set("/scene", "0.0");
  CHECK(near(file.corners(), {{0, 1, 0}, {0, 0, 0}, {1, 0, 0}}));
}

TEST_CASE("a glTF's text may have a byte-order mark, and a fault in it has a line") {
  const Scratch scratch;
  const std::string start = "\xef\xbb\xbf{\r\n\"asset\": {\"version\": \"2.0\"},\r\n";
  check_says(load_bytes(scratch, "a.gltf", start + "\"nodes\": []}"), false, "no faces");
  check_says(load_bytes(scratch, "a.gltf", start + "\"nodes\": ["), false, "in line 3");
  check_says(load_bytes(scratch, "a.gltf", start + "\"caf\xe9\": 1}"), false, "not UTF-8");
}

TEST_CASE("nodes, meshes and materials keep their names") {
  Gltf file;
  file.set("/nodes/0/name", R"("left")").set("/meshes/0/name", R"("wing")");
  file.set("@/material", "0").set("/materials/0/name", R"("tin #2")");
  file.set("/nodes/0/scale", GENERATE("[1, 1, 1]", "[1, 1, 0]"));
  const MeshPart part = model_of(scene_of(file.load())).parts.at(0);
  CHECK((part.name == "left" && part.data->name == "wing" && file.material().name == "tin #2"));
}

TEST_CASE("a hidden node hides the meshes and lights below it, but not the cameras") {
  Gltf file;
  file.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  file.set("/extensions/KHR_lights_punctual/lights/0", R"({"type": "point", "color": [1, 0, 0]})");
  file.set("/nodes", R"([{"mesh": 0, "children": [1]},
      {"mesh": 0, "children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
      {"mesh": 0, "camera": 0, "translation": [0, 0, 9], "extensions": {
        "KHR_node_visibility": {"visible": true}, "KHR_lights_punctual": {"light": 0}}}])");
  const Scene scene = scene_of(file.load());
  CHECK(corners_of(scene) == unit_triangle);
  CHECK(scene.camera.position.z == 9);
  CHECK(std::ranges::count(scene.lights, Colour{255, 0, 0}, &Light::colour) == 0);
}

TEST_CASE("nodes place one stored mesh many times, and may mirror or flatten it") {
  Gltf file;
  file.set("/nodes",
           R"([{"translation": [0, 0, 5], "rotation": [0, 0, 1, 1], "children": [1, 2, 3]},
                         {"mesh": 0, "scale": [-2, 1, 1]},
                         {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 3,0,0,1]},
                         {"mesh": 0, "scale": [1, 1, 0]}])");
  const Scene scene = scene_of(file.load());
  // clang-format off
  CHECK(near(corners_of(scene), {{0, 0, 5}, {0, -2, 5}, {-1, 0, 5},
                                 {0, 3, 5}, {0, 4, 5}, {-1, 3, 5},
                                 {0, 0, 5}, {0, 1, 5}, {-1, 0, 5}}));
  // clang-format on
  CHECK(model_of(scene).parts[0].data == model_of(scene).parts[1].data);
}

TEST_CASE("EXT_mesh_gpu_instancing goes before the node's own transform") {
  Gltf file;
  file.add<float>({0, 0, 1, 0, 0, 2}, float32, "VEC3", 2);
  file.set("/nodes/0/scale", "[1, 1, 3]");
  file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  CHECK(near(file.corners(), {{0, 0, 3}, {1, 0, 3}, {0, 1, 3}, {0, 0, 6}, {1, 0, 6}, {0, 1, 6}}));
}

TEST_CASE("strips and fans keep their winding") {
  Gltf file;
  file.add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, float32, "VEC3", 4);
  file.add<std::uint8_t>({0, 1, 3, 2}, uint8, "SCALAR", 4);
  file.set("@/attributes/POSITION", "1").set("@/mode", "5");
  CHECK(near(file.corners(), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
  file.set("@/indices", "2").set("@/mode", "6");
  CHECK(near(file.corners(), {{1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}}));
}

TEST_CASE("accessors may be quantised, strided or sparse") {
  Gltf file;
  SECTION("quantised, with a stride") {
    file.add<std::int8_t>({0, 0, 0, 9, -128, 0, 0, 9, 0, 127, 0, 9}, int8, "VEC3", 3);
    file.set("@/attributes/POSITION", "1").set("/bufferViews/1/byteStride", "4");
    CHECK(near(file.corners(), {{0, 0, 0}, {-128, 0, 0}, {0, 127, 0}}));
    file.set("/accessors/1/normalized", "true");
    CHECK(near(file.corners(), {{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}}));
  }
  SECTION("sparse indices, over zeros") {
    file.add_view(bytes_of<std::uint8_t>({1, 2}));
    file.set("@/indices", "1").set("/accessors/1", R"({
        "componentType": 5121, "type": "SCALAR", "count": 3, "sparse": {"count": 2,
        "values": {"bufferView": 1}, "indices": {"bufferView": 1, "componentType": 5121}}})");
    CHECK(file.corners() == unit_triangle);
  }
  SECTION("sparse") {
    file.add_view(bytes_of<std::uint16_t>({2}));
    file.add_view(bytes_of<float>({7, 8, 9}));
    file.set("/accessors/0/sparse", R"({"count": 1, "values": {"bufferView": 2},
                                        "indices": {"bufferView": 1, "componentType": 5123}})");
    CHECK(near(file.corners(), {{0, 0, 0}, {1, 0, 0}, {7, 8, 9}}));
    file.set("/accessors/0/count", "2");
    check_says(file.load(), false, "index out of range");
  }
}

TEST_CASE("a Draco mesh is decompressed") {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int position =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const std::array<float, 9> values{0, 0, 2, 1, 0, 2, 0, 1, 2};
  builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), values.data(), &values[3],
                                    &values[6]);
  draco::EncoderBuffer encoded;
  draco::Encoder encoder;
  encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
  REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

  Gltf file;
  file.add_view({encoded.data(), encoded.size()});
  file.set("/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 3})");
  file.set("/accessors/1", R"({"componentType": 5123, "type": "SCALAR", "count": 3})");
  file.set("@/indices", "1").set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  file.set("@/extensions/KHR_draco_mesh_compression",
           R"({"bufferView": 1, "attributes": {"POSITION": 0}})");
  CHECK(near(file.corners(), {{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}));
  CHECK(file.load().diagnostics.empty());
  file.set("/bufferViews/1/byteLength", "14");
  check_says(file.load(), false, "Draco mesh is damaged");
}

TEST_CASE("views that meshoptimizer has compressed are decompressed") {
  Gltf file;
  std::array<unsigned char, 256> packed{};
  // Moves view `view` into a buffer that has no data, and puts `size` bytes of `packed` for it.
  const auto compress = [&](int view, std::size_t size, std::size_t offset,
                            const std::string& fields) {
    file.add_view({reinterpret_cast<const char*>(packed.data()), size});
    file.set(fmt::format("/bufferViews/{}/buffer", view), "1");
    file.set(fmt::format("/bufferViews/{}/extensions/EXT_meshopt_compression", view),
             fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "count": 3, {}}})",
                         offset, size, fields));
    return offset + size + -size % 4;
  };
  const std::array<unsigned, 3> corners{0, 1, 2};
  file.add<std::uint16_t>({0, 0, 0}, uint16, "SCALAR", 3);
  file.set("@/indices", "1").set("/buffers/1/byteLength", "44");
  file.set("/extensionsRequired", R"(["EXT_meshopt_compression"])");

  const bool filtered = GENERATE(false, true);
  const std::array<float, 9> positions{0, 0, 2, 1, 0, 2, 0, 1, 2};
  std::array<float, 9> stored = positions;
  if (filtered) meshopt_encodeFilterExp(stored.data(), 3, 12, 15, positions.data());
  const std::size_t next = compress(
      0, meshopt_encodeVertexBuffer(packed.data(), packed.size(), stored.data(), 3, 12), 44,
      fmt::format(R"("byteStride": 12, "mode": "ATTRIBUTES", "filter": "{}")",
                  filtered ? "EXPONENTIAL" : "NONE"));
  if (GENERATE(false, true)) {
    compress(1, meshopt_encodeIndexBuffer(packed.data(), packed.size(), corners.data(), 3), next,
             R"("byteStride": 2, "mode": "TRIANGLES")");
  } else {
    compress(1, meshopt_encodeIndexSequence(packed.data(), packed.size(), corners.data(), 3), next,
             R"("byteStride": 2, "mode": "INDICES")");
  }
  CHECK(near(file.corners(), {{0, 0, 2}, {1, 0, 2}, {0, 1, 2}}));
  CHECK(file.load().diagnostics.empty());

  const std::string extension = "/bufferViews/0/extensions/EXT_meshopt_compression/";
  check_says(file.set(extension + "byteLength", "20").load(), false, "damaged data");
  check_says(file.set(extension + "byteStride", "6").load(), false, "do not go together");
  check_says(file.set(extension + "count", "1e9").load(), false, "does not fit its data");
}

TEST_CASE("a skinned or morphed mesh stands in its rest pose") {
  Gltf file;
  SECTION("morphed") {
    file.set("@/targets", R"([{"POSITION": 0}])").set("/meshes/0/weights", "[0.5]");
    CHECK(near(file.corners(), {{0, 0, 0}, {1.5, 0, 0}, {0, 1.5, 0}}));
  }
  SECTION("skinned, which its own node does not move") {
    file.add<std::uint16_t>(std::vector<std::uint16_t>(12), uint16, "VEC4", 3);
    file.add<std::int16_t>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, int16, "VEC4", 3);
    file.set("@/attributes/JOINTS_0", "1").set("@/attributes/WEIGHTS_0", "2");
    file.set("/nodes",
             R"([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 4]}])");
    file.set("/scenes/0/nodes", "[0, 1]").set("/skins", R"([{"joints": [1]}])");
    CHECK(near(file.corners(), {{0, 0, 4}, {1, 0, 4}, {0, 1, 4}}));
    // Mirrored as a whole, it still faces +z.
    file.set("/nodes/0/scale", "[-1, 1, 1]").set("/nodes/1/scale", "[-1, 1, 1]");
    CHECK(near(file.corners(), {{0, 0, 4}, {0, 1, 4}, {-1, 0, 4}}));
  }
}

TEST_CASE("a glTF material keeps its factors and textures, and an image is stored once") {
  Gltf file;
  const Texels texels{{1, 2, 3, 4}, {5, 6, 7, 8}};
  file.add<float>({0, 0, 1, 0, 0, 0.5}, float32, "VEC2", 3);
  file.add<float>({1, 0, 0, 0, 1, 0, 0, 0, 1}, float32, "VEC3", 3);
  file.add_view(png_of(texels));
  file.scratch.write("same.png", png_of(texels));
  file.set("@/attributes/TEXCOORD_1", "1").set("@/attributes/COLOR_0", "2").set("@/material", "0");
  file.set("/images", R"([{"bufferView": 3, "mimeType": "image/png"}, {"uri": "same.png"}])");
  file.set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])");
  file.set("/textures", R"([{"source": 0, "sampler": 0}, {"source": 1}])");
  file.set("/materials/0", R"({
      "pbrMetallicRoughness": {
        "baseColorFactor": [0.5, 0.25, 1, 1], "metallicFactor": 0.25, "roughnessFactor": 0.5,
        "baseColorTexture": {"index": 0, "extensions": {
          "KHR_texture_transform": {"offset": [2, 3], "scale": [4, 5], "texCoord": 1}}}},
      "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1, "texCoord": 1},
      "alphaMode": "BLEND",
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
                     "KHR_materials_transmission": {"transmissionFactor": 0.75},
                     "KHR_materials_ior": {"ior": 2}}})");
  const Appearance looks = file.appearance();
  const ModelMaterial& m = *looks.materials.at(0);
  CHECK((m.colour == Rgba{0.5, 0.25, 1, 1} && m.emission == Vec3f{4, 2, 0}));
  CHECK((m.metallic == 0.25 && m.roughness == 0.5 && m.transmission == 0.75 && m.ior == 2));
  CHECK((m.blend && m.alpha_cutoff == 0));
  CHECK(m.colour_map.image->texels == texels);
  CHECK(m.colour_map.image == m.emission_map.image);
  CHECK((m.colour_map.wrap == std::array{Texture::Wrap::clamp, Texture::Wrap::mirror}));
  CHECK((m.colour_map.nearest && !m.emission_map.nearest));
  CHECK((m.colour_map.transform == std::array<float, 6>{4, 0, 2, 0, 5, 3}));
  CHECK((looks.uv.at(m.colour_map.set).at(2) == std::array<float, 2>{0, 0.5}));
  CHECK((looks.vertex_colours.at(1) == Rgba{0, 1, 0, 1}));
}

TEST_CASE("a WebP texture is taken before its fallback, and serves an MTL too") {
  const Texels texels{{1, 2, 3, 200}, {5, 6, 7, 255}};
  Gltf file;
  file.add_textures({png_of({{9, 9, 9, 9}}), webp_of(texels)});
  file.set("/textures/0/extensions/EXT_texture_webp/source", "1");
  file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
  CHECK(file.material().colour_map.image->texels == texels);
  CHECK(file.load().diagnostics.empty());

  file.scratch.write("a.webp", webp_of(texels));
  file.scratch.write("a.mtl", "newmtl a\nmap_Kd a.webp\n");
  const Scene scene = scene_of(
      load_bytes(file.scratch, "a.obj",
                 "mtllib a.mtl\nusemtl a\nvt 0 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1 2/1 3/1\n"));
  CHECK(model_of(scene).appearance->materials.back()->colour_map.image->texels == texels);
}

TEST_CASE("tangents and the transmission texture are read, and morph targets move any attribute") {
  Gltf file;
  file.add<float>({0, 0, 1, 0, 0, 1, 0, 0, 1}, float32, "VEC3", 3);
  file.add<float>({0, 2, 0, -1, 0, 2, 0, -1, 0, 2, 0, -1}, float32, "VEC4", 3);
  file.add_textures({png_of({{128, 128, 255, 255}}), png_of({{0, 1, 2, 3}})});
  file.set("/materials/0", R"({"normalTexture": {"index": 0}, "extensions": {
      "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 1}}}})");
  CHECK((file.material().transmission_map.image->texels == Texels{{0, 1, 2, 3}}));
  CHECK(file.set("@/attributes/TANGENT", "2").appearance().tangents.empty());
  CHECK((file.set("@/attributes/NORMAL", "1").appearance().tangents.at(2) == Rgba{0, 1, 0, -1}));

  file.set("@/targets", R"([{"TANGENT": 1, "TEXCOORD_0": 3}])").set("/nodes/0/weights", "[1.5]");
  const Appearance morphed = file.appearance();
  CHECK((morphed.tangents.at(2) == Rgba{0, 0.8F, 0.6F, -1} && morphed.uv[0].at(2)[1] == 2.5));
}

TEST_CASE("specular-glossiness becomes the metal or the paint that it describes") {
  Gltf file;
  file.add_textures(
      {png_of({{0, 0, 0, 255}, {200, 40, 0, 9}}), png_of({{255, 200, 100, 204}, {0, 0, 0, 0}})});
  const std::string old = "/materials/0/extensions/KHR_materials_pbrSpecularGlossiness";
  file.set(old, R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34],
                    "glossinessFactor": 0.6})");
  const ModelMaterial gold = file.material();
  CHECK(near({{gold.colour[0], gold.colour[1], gold.colour[2]}, {gold.metallic, gold.roughness, 0}},
             {{1, 0.77, 0.34}, {1, 0.4, 0}}));

  file.set(old, R"({"diffuseFactor": [0.5, 0.25, 0, 1], "specularFactor": [0.04, 0.04, 0.04]})");
  CHECK((file.material().colour == Rgba{0.5, 0.25, 0, 1} && file.material().metallic == 0));

  file.set(old, R"({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}})");
  const ModelMaterial both = file.material();
  CHECK((both.colour_map.image->texels == Texels{{255, 200, 100, 255}, {200, 40, 0, 9}}));
  CHECK((both.metal_rough_map.image->texels == Texels{{0, 51, 255, 255}, {0, 255, 0, 255}}));
  CHECK(file.load().diagnostics.empty());
}

TEST_CASE("whatever would change the picture is named, though nothing requires it") {
  const std::string material = "/materials/0/extensions/KHR_materials_";
  const auto [pointer, value, named] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"/nodes/0/extensions/ACME_fog", "{}", "ACME_fog"},
      {"/materials/0/occlusionTexture/index", "0", "occlusion"},
      {"/materials/0/normalTexture", R"({"index": 0, "texCoord": 1})", "no TEXCOORD_1"},
      {"/extensions/KHR_lights_punctual/lights/0/range", "3", "range of lights"},
      {material + "unlit", "{}", "unlit"},
      {material + "clearcoat/clearcoatFactor", "1", "clear coats"},
      {material + "sheen/sheenColorFactor", "[1, 0, 0]", "sheen"},
      {material + "specular/specularFactor", "0.5", "highlights"},
      {material + "iridescence/iridescenceFactor", "1", "iridescence"},
      {material + "anisotropy/anisotropyStrength", "1", "anisotropy"},
      {material + "diffuse_transmission/diffuseTransmissionFactor", "1", "translucency"},
      {material + "dispersion/dispersion", "1", "dispersion"},
      {material + "volume/attenuationColor", "[1, 0, 0]", "absorption"},
      {"/materials/0/pbrMetallicRoughness/roughnessFactor", "0.5", "roughness of glass"},
  }));
  Gltf file;
  file.add_textures({png_of({{1, 2, 3, 4}})});
  file.set("/materials/0", R"({"pbrMetallicRoughness": {"roughnessFactor": 0}, "extensions": {
      "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_clearcoat": {},
      "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 1}}})");
  file.set("/extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "point"}]},
                              "KHR_xmp_json_ld": {}})");
  file.set("/nodes/0/extensions/KHR_lights_punctual/light", "0");
  file.set("/extras/extensions/ACME_notes", "{}");
  CHECK(file.load().diagnostics.empty());
  check_says(file.set(pointer, value).load(), true, named);
}

TEST_CASE("black velvet takes the colour of its sheen") {
  Gltf file;
  file.set("@/material", "0").set("/materials/0/pbrMetallicRoughness/baseColorFactor", "[0,0,0,1]");
  file.set("/materials/0/extensions/KHR_materials_sheen/sheenColorFactor", "[0, 0, 1]");
  CHECK((file.appearance().materials.at(0)->colour == Rgba{0, 0, 0.2F, 1}));
}

TEST_CASE("a glTF's own cameras and lights are used") {
  Gltf file;
  file.set("/cameras", R"([
      {"type": "perspective", "perspective": {"yfov": 1.5707963267948966, "znear": 1}},
      {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}, "name": "back"}])");
  file.set("/extensions/KHR_lights_punctual/lights",
           R"([{"type": "point", "intensity": 200, "color": [1, 0, 0]},
               {"type": "directional", "intensity": 1}])");
  file.set("/nodes/1", R"({"camera": 0, "translation": [0, 0, 5]})");
  file.set("/nodes/2", R"({"camera": 1, "translation": [0, 0, -5], "rotation": [0, 1, 0, 0]})");
  file.set("/nodes/3", R"({"translation": [0.5, 0.5, 10],
                           "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file.set("/nodes/4/extensions/KHR_lights_punctual/light", "1");
  file.set("/scenes/0/nodes", "[0, 1, 2, 3, 4]");

  const Scene scene = scene_of(file.load({.size = Size{10, 10}}));
  CHECK(near({scene.camera.position, scene.camera.direction}, {{0, 0, 5}, {0, 0, -1}}));
  CHECK(scene.camera.fov == Approx(90));
  CHECK((scene.camera.near_clip == 1 && std::isinf(scene.camera.far_clip)));
  CHECK(scene_of(file.set("/cameras/0/perspective/zfar", "7").load()).camera.far_clip == 7);
  // 200 candela give 2 lux at 10 m.
  CHECK(scene.lights.at(0).brightness == Approx(2 * scene.lights.at(1).brightness));
  CHECK((scene.lights[0].colour == Colour{255, 0, 0} && scene.lights[1].position.z > 50));
  for (const std::string name : {"1", "back"})
    CHECK(near({scene_of(file.load({.camera = name})).camera.direction}, {{0, 0, 1}}));
  check_says(file.load({.camera = "side"}), false, "expected auto, 0, 1 (back)");
}

TEST_CASE("a camera keeps its roll, and a spot light its cone") {
  Gltf file;
  file.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  file.set("/extensions/KHR_lights_punctual/lights/0",
           R"({"type": "spot", "spot": {"innerConeAngle": 0.5235987756}})");
  file.set("/nodes/1", R"({"camera": 0, "translation": [0, 0, 5], "rotation": [0, 0, 1, 1],
                           "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  file.set("/scenes/0/nodes", "[0, 1]");
  CHECK(file.load().diagnostics.empty());
  CHECK(scene_of(file.load()).camera.roll == Approx(90));

  // Turned, the camera looks straight down, and its up is still along −x.
  const Scene turned = scene_of(file.load({.z_up = true}));
  CHECK(near({CameraAxes(turned.camera.direction, turned.camera.roll).up}, {{-1, 0, 0}}));
  const Spot spot = turned.lights.at(0).spot.value_or(Spot{{}, 0, 0});
  CHECK(near({spot.direction}, {{0, -1, 0}}));
  CHECK(spot.inner_angle == Approx(30));
  CHECK(spot.outer_angle == Approx(45));

  const fs::path saved = file.scratch.folder / "saved.rt";
  REQUIRE(!save_scene(turned, saved));
  const Scene opened = scene_of(load_scene(saved));
  CHECK(near({CameraAxes(opened.camera.direction, opened.camera.roll).up}, {{-1, 0, 0}}));
  CHECK((opened.camera.near_clip == 1 && std::isinf(opened.camera.far_clip)));
  const Spot kept = opened.lights.at(0).spot.value_or(Spot{{}, 0, 0});
  CHECK(near({kept.direction}, {spot.direction}));
  CHECK((kept.inner_angle == spot.inner_angle && kept.outer_angle == spot.outer_angle));
}

TEST_CASE("a rough, black non-metal reflects 4% of the light") {
  Gltf file;
  file.set("@/material", "0");
  file.set("/materials/0/pbrMetallicRoughness",
           R"({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0})");
  const auto set = [&](const std::string& field, const char* value) {
    file.set("/materials/0/" + field, value);
  };
  double green = 0;
  SECTION("by default") { green = 0.04; }
  SECTION("or less, if it says so") {
    set("extensions/KHR_materials_specular/specularFactor", "0.5");
    green = 0.02;
  }
  SECTION("a bright colour stays pure") { set("pbrMetallicRoughness/baseColorFactor/0", "0.2"); }
  SECTION("a metal stays black") { set("pbrMetallicRoughness/metallicFactor", "1"); }
  SECTION("so does glass") { set("extensions/KHR_materials_transmission/transmissionFactor", "1"); }
  SECTION("and what is polished") { set("pbrMetallicRoughness/roughnessFactor", "0"); }
  SECTION("and what glows") { set("emissiveFactor", "[1, 0, 0]"); }
  SECTION("and what is unlit") { set("extensions/KHR_materials_unlit", "{}"); }
  CHECK(file.appearance().materials.at(0)->colour[1] == Approx(green).margin(1e-6));
}

TEST_CASE("a material is one-sided unless it says otherwise") {
  Gltf file;
  file.set("@/material", "0").set("/materials/0", "{}");
  CHECK(file.appearance().materials.at(0)->one_sided);
  CHECK_FALSE(file.set("/materials/0/doubleSided", "true").appearance().materials.at(0)->one_sided);
}

TEST_CASE("what a glTF has that cannot be shown is named in one warning") {
  Gltf file;
  file.set("/extensionsRequired", R"(["ACME_holograms"])");
  file.set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 1})");
  file.set("/cameras/0", R"({"type": "orthographic",
                             "orthographic": {"xmag": 1, "ymag": 1, "znear": 1, "zfar": 2}})");
  file.set("/nodes/0/camera", "0").set("@/material", "0");
  file.scratch.write("a.webp", "RIFF....WEBP");
  file.set("/images", R"([{"uri": "absent.png"}, {"uri": "a.webp"}])");
  file.set("/textures", R"([{"source": 0}, {"source": 1},
                            {"extensions": {"KHR_texture_basisu": {"source": 0}}}])");
  file.set("/materials/0", R"({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1},
                               "pbrMetallicRoughness": {"baseColorTexture": {"index": 2}}})");
  for (const char* what :
       {"ACME_holograms", "lines", "orthographic", "absent.png", "a.webp", "KTX"})
    check_says(file.load(), true, what);
  CHECK(file.corners() == unit_triangle);
  check_says(file.set("@/mode", "3").load(), false, "no faces, and these cannot be shown");
}

TEST_CASE("a broken glTF is refused with its cause") {
  const auto [pointer, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"/asset/version", "\"1.0\"", "not glTF 2.0"},
      {"/nodes/0/children", "[0]", "cycle"},
      {"/nodes/0/children", "[7]", "node 7"},
      {"/nodes/0/mesh", "7", "mesh 7"},
      {"/nodes/0/scale", "[1e200, 1, 1]", "not finite"},
      {"@/attributes/POSITION", "7", "accessor 7"},
      {"@/material", "7", "material 7"},
      {"@/indices", "1", "vertex 3, but there are only 3"},
      {"/accessors/0/count", "4", "past the end"},
      {"/accessors/0/count", "18446744073709551615", "past the end"},
      {"/accessors/0/byteOffset", "4", "past the end"},
      {"/bufferViews/0/byteOffset", "18446744073709551612", "past the end"},
      {"/accessors/0", R"({"componentType": 5126, "type": "VEC3", "count": 4000000000})", "over"},
      {"/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "2", "places meshes over"},
      {"/extensionsRequired", R"(["KHR_meshopt_compression"])", "KHR_meshopt_compression"},
      {"/asset/minVersion", "\"2.1\"", "more than glTF 2.0"},
      {"/nodes/0/mesh", "0.5", "nodes[0].mesh should be a whole number"},
      {"/nodes/0/mesh", "\"0\"", "nodes[0].mesh should be a whole number"},
      {"/nodes/0/scale", "[1, 2]", "nodes[0].scale should have 3 numbers"},
      {"/nodes/0/children", "{}", "nodes[0].children should be an array"},
      {"/accessors/0/count", "null", "accessors[0].count is missing"},
      {"/accessors/0/type", "\"VEC2\"", "accessors[0].type does not suit"},
      {"/accessors/0/componentType", "5130", "unknown type"},
      {"/bufferViews/0/byteStride", "4", "less than the size of an element"},
      {"/extras", std::string(100, '[') + std::string(100, ']'), "nested"},
  }));
  Gltf file;
  file.add<std::uint8_t>({0, 1, 3}, uint8, "SCALAR", 3);
  file.set("/accessors/2", R"({"componentType": 5126, "type": "VEC3", "count": 4000000000})");
  check_says(file.set(pointer, value).load(), false, cause);
}

TEST_CASE("a GLB that is cut short anywhere is refused") {
  const Gltf file;
  const std::string whole = file.glb();
  for (std::size_t size = 0; size < whole.size(); ++size)
    REQUIRE_FALSE(load_bytes(file.scratch, "a.glb", whole.substr(0, size)).scene);
}
