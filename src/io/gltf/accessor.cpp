#include "io/gltf/accessor.hpp"

#include <cstring>
#include <limits>

namespace raylane::gltf {
namespace {

template <class T>
double component_at(const char* element, int part, bool normalised) {
  T value{};
  std::memcpy(&value, element + part * sizeof value, sizeof value);
  if (!normalised || !std::is_integral_v<T>) return value;
  return std::max(double(value) / std::numeric_limits<T>::max(), -1.0);
}

/// What `count` elements take up of `view`, from `offset` on.
std::string_view range_in(std::string_view view, std::size_t offset, std::size_t count,
                          std::size_t stride, std::size_t element) {
  if (count == 0) return {};
  if (offset > view.size() || element > view.size() - offset ||
      count - 1 > (view.size() - offset - element) / stride) {
    throw std::runtime_error("an accessor runs past the end of its buffer view");
  }
  return view.substr(offset, (count - 1) * stride + element);
}

}  // namespace

std::string_view bytes_of_view(const File& file, int view) {
  const tinygltf::BufferView& range = item(file.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& bytes = item(file.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > bytes.size() || range.byteLength > bytes.size() - range.byteOffset)
    throw std::runtime_error(fmt::format("buffer view {} runs past the end of its buffer", view));
  return {reinterpret_cast<const char*>(bytes.data()) + range.byteOffset, range.byteLength};
}

std::size_t Accessor::element_bytes() const {
  const int bytes = tinygltf::GetComponentSizeInBytes(component_type_);
  if (bytes < 1 || width_ < 1) throw std::runtime_error("an accessor is of an unknown type");
  return std::size_t(bytes) * width_;
}

Accessor::Accessor(std::string_view bytes, int component_type, int width, bool normalised)
    : first_(bytes.data()),
      component_type_(component_type),
      width_(width),
      normalised_(normalised) {
  stride_ = element_bytes();
  size_ = bytes.size() / stride_;
}

Accessor::Accessor(const File& file, int index) {
  const tinygltf::Accessor& source = item(file.accessors, index, "accessor");
  *this = {
      {}, source.componentType, tinygltf::GetNumComponentsInType(source.type), source.normalized};
  size_ = source.count;
  const std::size_t element = element_bytes();
  if (source.bufferView != -1) {
    const std::string_view view = bytes_of_view(file, source.bufferView);
    if (const std::size_t own = file.bufferViews[source.bufferView].byteStride) stride_ = own;
    first_ = range_in(view, source.byteOffset, size_, stride_, element).data();
  }
  if (!source.sparse.isSparse) return;

  const auto packed = [&](const auto& where, std::size_t each) {
    return range_in(bytes_of_view(file, where.bufferView), where.byteOffset, source.sparse.count,
                    each, each);
  };
  const int index_type = source.sparse.indices.componentType;
  const std::size_t index_bytes = Accessor({}, index_type, 1, false).element_bytes();
  const Accessor places(packed(source.sparse.indices, index_bytes), index_type, 1, false);
  const char* values = packed(source.sparse.values, element).data();
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double place = places.at(i);
    if (!(place >= 0 && place < double(size_)))
      throw std::runtime_error(fmt::format("sparse accessor {} has an index out of range", index));
    sparse_[std::size_t(place)] = values + i * element;
  }
}

double Accessor::at(std::size_t element, int part, double otherwise) const {
  if (element >= size_) throw std::runtime_error("an accessor has too few elements");
  if (part >= width_) return otherwise;
  const char* bytes = first_ ? first_ + element * stride_ : nullptr;
  if (const auto changed = sparse_.find(element); changed != sparse_.end()) bytes = changed->second;
  if (!bytes) return 0;
  // clang-format off
  switch (component_type_) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return component_at<std::int8_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return component_at<std::uint8_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return component_at<std::int16_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return component_at<std::uint16_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_INT: return component_at<std::int32_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return component_at<std::uint32_t>(bytes, part, normalised_);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return component_at<float>(bytes, part, normalised_);
    default: return component_at<double>(bytes, part, normalised_);
  }
  // clang-format on
}

}  // namespace raylane::gltf
