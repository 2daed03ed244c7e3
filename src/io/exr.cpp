#include "io/exr.hpp"

#include <cstdlib>
#include <stdexcept>

#include <tinyexr.h>

#include "io/atomic_file.hpp"

namespace raylane {

void write_exr(const std::filesystem::path& file, std::span<const LinearPixel> pixels, Size size) {
  // The format wants its channels apart, and in the order of the alphabet.
  std::array<std::vector<float>, 3> planes;
  std::array<unsigned char*, 3> starts{};
  std::array<EXRChannelInfo, 3> channels{};
  std::array<int, 3> types{};
  for (int i = 0; i < 3; ++i) {
    planes[i].reserve(pixels.size());
    for (const LinearPixel& pixel : pixels) planes[i].push_back(pixel[2 - i]);
    starts[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    channels[i].name[0] = "BGR"[i];
    types[i] = TINYEXR_PIXELTYPE_FLOAT;
  }

  EXRImage image;
  InitEXRImage(&image);
  image.images = starts.data();
  image.width = size.width;
  image.height = size.height;
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = image.num_channels = 3;
  header.channels = channels.data();
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;

  unsigned char* bytes = nullptr;
  const std::size_t length = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (length == 0) throw std::runtime_error("Cannot make an EXR file");
  replace_file(file, {reinterpret_cast<const char*>(bytes), length});
}

}  // namespace raylane
