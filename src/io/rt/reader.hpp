/// From the text of a `.rt` file to a scene, or to the reasons why not.
#pragma once

#include <functional>
#include <string>

#include "io/models/companions.hpp"
#include "raylane/scene_file.hpp"

namespace raylane {

/// Throws only std::bad_alloc, and what `progress` throws.
LoadResult read_rt(std::string_view text, ReadMode mode, const std::filesystem::path& folder,
                   const CompanionOptions& companions, const std::function<void(double)>& progress);

inline LoadResult refusal(Code code, std::string message, std::string detail = {}) {
  return {std::nullopt,
          {{.code = code, .message = std::move(message), .detail = std::move(detail)}}};
}

inline LoadResult out_of_memory() {
  return refusal(Code::PARSE_ERR_OVERFLOW, "Not enough memory to read the scene");
}

}  // namespace raylane
