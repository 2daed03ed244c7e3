/// A glTF file as tinygltf parses it. Nothing in it has been checked against anything else.
#pragma once

#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>

#include "io/gltf/tinygltf.hpp"

namespace raylane::gltf {

using File = tinygltf::Model;

inline const std::string draco_extension = "KHR_draco_mesh_compression";

/// An image outside a buffer view holds its file's bytes, or nothing if that could not be read.
File open(const std::filesystem::path& path);

template <class T>
const T& item(const std::vector<T>& list, std::int64_t index, std::string_view what) {
  if (index >= 0 && index < std::ssize(list)) return list[index];
  throw std::runtime_error(
      fmt::format("it refers to {} {}, and has only {}", what, index, list.size()));
}

/// What is absent, or of another type, is null, and so are its own members.
class Json {
 public:
  explicit Json(const tinygltf::ExtensionMap& members) : members_(&members) {}

  Json operator[](const std::string& key) const {
    static const tinygltf::Value null;
    const auto found = members_->find(key);
    return Json(found == members_->end() ? null : found->second);
  }
  explicit operator bool() const { return !members_->empty(); }
  [[nodiscard]] double number(double otherwise) const {
    return value_ && value_->IsNumber() ? value_->GetNumberAsDouble() : otherwise;
  }
  [[nodiscard]] int index(int otherwise = -1) const {
    return value_ && value_->IsInt() ? value_->GetNumberAsInt() : otherwise;
  }
  [[nodiscard]] std::vector<double> numbers() const {
    std::vector<double> all;
    for (std::size_t i = 0; value_ && i < value_->ArrayLen(); ++i)
      all.push_back(Json(value_->Get(int(i))).number(0));
    return all;
  }

 private:
  explicit Json(const tinygltf::Value& value)
      : members_(&value.Get<tinygltf::Value::Object>()), value_(&value) {}

  const tinygltf::ExtensionMap* members_;
  const tinygltf::Value* value_ = nullptr;
};

/// `given`, if it has the right length.
template <std::size_t N>
std::array<double, N> given_or(const std::vector<double>& given, std::array<double, N> otherwise) {
  if (given.size() == N) std::copy(given.begin(), given.end(), otherwise.begin());
  return otherwise;
}

}  // namespace raylane::gltf
