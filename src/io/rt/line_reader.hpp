/// One line's fields as values, and a note of each departure from the core format among them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/rt/departures.hpp"
#include "io/text.hpp"

namespace raylane {

/// Makes a hint from the faulty text. It runs only for what is reported.
using Hint = std::string (*)(std::string_view faulty);

struct Finding {
  const Departure* kind;
  std::string_view at;  ///< A part of the line.
  std::string detail;
  Hint hint;
};

/// Values come back repaired as lenient reading would have them. Once the line has `failed`, they
/// mean nothing and no more is noted, so callers need not check after each one.
class LineReader {
 public:
  LineReader(std::string_view line, ReadMode mode);

  [[nodiscard]] std::string_view content() const { return content_; }
  [[nodiscard]] std::string_view keyword() const { return keyword_; }
  [[nodiscard]] bool failed() const { return failed_; }
  /// What was accepted with a warning, one of each kind; or else the one that failed the line.
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

  void note(const Departure& kind, std::string_view at, std::string_view detail, Hint hint = {});

  /// Empty at the end of the line.
  std::string_view next() { return fields_.next(); }
  /// The field that comes after so many more.
  [[nodiscard]] std::string_view peek(int skipped = 0) const;
  /// Notes whatever fields are left.
  void finish();

  // Each reads `field`. `name` is what messages call it.
  Vec3 position(std::string_view field, std::string_view name,
                const Departure& if_unreadable = departure::unreadable);
  /// Zero is noted as `if_zero`, and stays zero.
  Vec3 direction(std::string_view field, std::string_view name, const Departure& if_zero,
                 const Departure& if_unreadable = departure::unreadable);
  double size(std::string_view field, std::string_view name);
  double share(std::string_view field, std::string_view name);
  /// An option's value.
  double within(std::string_view field, std::string_view name, int low, int high);
  /// The same for a value with no fixed range. It is empty if it is unreadable.
  std::optional<double> number(std::string_view field, std::string_view name);
  /// The same for two numbers, which `layout` names.
  std::optional<std::array<double, 2>> pair(std::string_view field, std::string_view name,
                                            std::string_view layout);
  double fov(std::string_view field);
  int pixels(std::string_view field, std::string_view name);
  std::optional<Colour> colour(std::string_view field,
                               const Departure& if_unreadable = departure::unreadable);

 private:
  struct Part : Number {
    std::string_view text;
  };
  /// As many numbers as `layout`, such as "x,y,z", has parts.
  std::array<Part, 3> numbers(std::string_view field, std::string_view name,
                              std::string_view layout, const Departure& if_unreadable);
  double clamp(const Part& part, std::string_view name, int low, int high);
  void expect_integer(const Part& part);
  void check_layout(std::string_view line);

  ReadMode mode_;
  std::string_view content_;
  Fields fields_;
  std::string_view keyword_;
  std::vector<Finding> findings_;
  bool failed_ = false;
};

}  // namespace raylane
