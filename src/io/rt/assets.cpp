#include "io/rt/assets.hpp"

#include "io/input_file.hpp"
#include "io/models/model.hpp"

namespace raylane {

namespace fs = std::filesystem;

template <class Content>
const Asset<Content>& Assets::get(Cache<Content>& cache, const std::string& name,
                                  const auto& read) {
  const auto [named, is_new_name] = cache.by_name.try_emplace(name);
  Asset<Content>& asset = named->second;
  if (!is_new_name) return asset;

  // The system would end the name there, and open some other file.
  if (name.find('\0') != name.npos)
    return asset = {nullptr, "a file's name cannot hold a zero byte"};
  std::error_code error;
  fs::path path = folder_ / name, file = fs::canonical(path, error);
  if (error) file = fs::canonical(path = name, error);
  if (error)
    return asset = {nullptr, "it is neither beside the scene nor in the working directory"};

  const auto [known, is_new_file] = cache.by_file.try_emplace(file);
  if (!is_new_file) return asset = known->second;
  try {
    Content content = read(path, asset.fault);
    content.path = name;
    content.origin = file;
    asset.content = std::make_shared<const Content>(std::move(content));
  } catch (const TooLarge& fault) {
    asset = {nullptr, fault.what(), true};
  } catch (const std::runtime_error& fault) {
    asset.fault = fault.what();
  }
  return known->second = asset;
}

const Asset<HeightMap>& Assets::height_map(const std::string& name) {
  return get(height_maps_, name, [](const fs::path& file, std::string&) { return read_xpm(file); });
}

const Asset<MeshData>& Assets::mesh(const std::string& name, bool with_materials) {
  return get(with_materials ? models_ : shapes_, name,
             [&](const fs::path& file, std::string& left_out) {
               ModelReading reading{images_, {file, companions_}, with_materials, progress_};
               Model model = read_model(file, reading);
               left_out = reading.omissions.list();
               return std::move(model.mesh);
             });
}

}  // namespace raylane
