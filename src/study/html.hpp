/// The report as one page that needs no other file.
#pragma once

#include "study/figures.hpp"

namespace raylane::study {

/// The page draws itself from `json`, so the two cannot disagree; `figures` adds the images.
std::string to_html(const Figures& figures, std::string_view json);

}  // namespace raylane::study
