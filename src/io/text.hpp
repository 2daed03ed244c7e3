/// From text to lines, fields and numbers. Everything here is a view into the text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raylane {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// For ASCII alone, whatever the locale.
inline char lower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

bool same_letters(std::string_view a, std::string_view b);
bool has_extension(std::string_view path, std::string_view extension);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char mark);

/// Or UTF-32.
bool is_utf16(std::string_view text);
/// Throws a std::runtime_error if it is.
void refuse_utf16(std::string_view text);

/// Lines end with LF, CRLF or CR, in any mix.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  /// Without its LF, but with any CR.
  std::optional<std::string_view> next();
  /// Of the line that `next` last gave, from 1.
  [[nodiscard]] int number() const { return number_; }

 private:
  std::string_view to_line_feed_, rest_;  ///< What is unread, cut after the next LF.
  int number_ = 0;
};

/// A line without a byte-order mark before it or a CR after it.
std::string_view content_of(std::string_view line);

/// What blanks separate.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(trimmed(text)) {}
  /// Empty when there are no more.
  std::string_view next();
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// Blanks separate fields, except beside a comma or within quotes. `#` and `//` start a comment,
/// except within a file's name.
class Fields {
 public:
  explicit Fields(std::string_view content) : rest_(content) {}
  /// Empty, and just after the last field, when there are no more.
  std::string_view next();
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// A file's name without the quotes round it, if it has them. Within those, "" stands for ".
std::string unquoted(std::string_view field);

/// Takes what precedes the first comma off `field`, and the comma too.
std::string_view take_part(std::string_view& field);

struct Number {
  enum class Form { integer, decimal, loose, too_large, invalid };
  /// `integer` is -?D+, `decimal` is -?D+.D+, and `loose` is any other, such as +1, .5 or 1e3.
  Form form = Form::invalid;
  double value = 0;
  [[nodiscard]] bool valid() const { return form <= Form::loose; }
};

Number number_of(std::string_view text);

/// Whether it is a number past a double's range, or how some C library prints NaN or infinity.
bool is_not_finite(std::string_view text);

}  // namespace raylane
