/// A study's JSON, from any version, read back as a flat list of figures.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "study/comparison.hpp"

namespace raylane::study {

struct StoredFigure {
  std::string section, name, unit;
  double value = 0;
  double margin = 1;        ///< As a Spread's; 1 for a count.
  bool is_speed = false;    ///< More is then better.
  std::string flaw{};       ///< Why it cannot be compared, if so.
  std::string condition{};  ///< It can be compared only with a figure that has the same.
};

struct Stored {
  /// Names and values: the scene, the machine and the frame's options.
  std::vector<std::pair<std::string, std::string>> conditions;
  std::vector<StoredFigure> figures;  ///< The first is the whole frame's time.
};

inline constexpr std::string_view steps_section = "Steps of the frame",
                                  reference_rung = "The reference";

/// All text comes out printable. Throws std::runtime_error if it is not a study.
Stored read_study(const StoredStudy& study);

}  // namespace raylane::study
