/// The textures and meshes that a scene names.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "io/images/images.hpp"
#include "io/models/companions.hpp"

namespace raylane {

/// Throws TooLarge, or another std::runtime_error with the reason.
HeightMap read_xpm(const std::filesystem::path& file);

template <class Content>
struct Asset {
  std::shared_ptr<const Content> content;
  std::string fault;  ///< Why there is no content, or else what was left out of it.
  bool too_large = false;
};

/// Reads each file once, however often and by whatever path it is named. A file is looked for in
/// `folder`, and then in the working directory.
class Assets {
 public:
  Assets(std::filesystem::path folder, CompanionOptions companions,
         std::function<void(double)> progress)
      : folder_(std::move(folder)),
        companions_(std::move(companions)),
        progress_(std::move(progress)) {}

  const Asset<HeightMap>& height_map(const std::string& name);
  const Asset<MeshData>& mesh(const std::string& name, bool with_materials);

 private:
  template <class Content>
  struct Cache {
    std::map<std::string, Asset<Content>> by_name;
    std::map<std::filesystem::path, Asset<Content>> by_file;
  };
  template <class Content>
  const Asset<Content>& get(Cache<Content>& cache, const std::string& name, const auto& read);

  std::filesystem::path folder_;
  CompanionOptions companions_;
  std::function<void(double)> progress_;
  Cache<HeightMap> height_maps_;
  Cache<MeshData> shapes_, models_;
  Images images_;
};

}  // namespace raylane
