#include "io/assets.hpp"

#include "io/input_file.hpp"

namespace raylane {

namespace fs = std::filesystem;

template <class Asset, Asset (*read)(const fs::path&)>
auto AssetCache<Asset, read>::find(std::string_view name, const fs::path& folder) -> Entry {
  // The system would end the name there, and open some other file.
  if (name.find('\0') != name.npos) return {nullptr, "a file's name cannot hold a zero byte"};
  std::error_code error;
  fs::path file = fs::canonical(folder / name, error);
  if (error) file = fs::canonical(name, error);
  if (error) return {nullptr, "it is neither beside the scene nor in the working directory"};

  const auto [place, is_new] = by_file_.try_emplace(file);
  Entry& entry = place->second;
  if (!is_new) return entry;
  try {
    Asset asset = read(file);
    asset.path = name;
    asset.origin = file;
    entry.asset = std::make_shared<const Asset>(std::move(asset));
  } catch (const TooLarge& fault) {
    entry = {nullptr, fault.what(), true};
  } catch (const std::runtime_error& fault) {
    entry.fault = fault.what();
  }
  return entry;
}

template class AssetCache<HeightMap, read_xpm>;
template class AssetCache<MeshData, read_obj>;

}  // namespace raylane
