/// The textures and meshes that a scene names.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "raylane/scene.hpp"

namespace raylane {

/// These throw TooLarge, or another std::runtime_error with the reason.
HeightMap read_xpm(const std::filesystem::path& file);
MeshData read_obj(const std::filesystem::path& file);

/// Reads each file once, however often and by whatever path it is named.
template <class Asset, Asset (*read)(const std::filesystem::path&)>
class AssetCache {
 public:
  struct Entry {
    std::shared_ptr<const Asset> asset;
    std::string fault;  ///< Why there is no asset.
    bool too_large = false;
  };

  /// Looks in `folder`, and then in the working directory.
  const Entry& get(std::string_view name, const std::filesystem::path& folder) {
    if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
    return by_name_[std::string(name)] = find(name, folder);
  }

 private:
  Entry find(std::string_view name, const std::filesystem::path& folder);

  std::map<std::string, Entry, std::less<>> by_name_;
  std::map<std::filesystem::path, Entry> by_file_;
};

struct Assets {
  std::filesystem::path folder;
  AssetCache<HeightMap, read_xpm> textures{};
  AssetCache<MeshData, read_obj> meshes{};
};

}  // namespace raylane
