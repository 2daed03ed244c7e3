/// Union-find in which each element also has a sign, relative to the root of its set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace raylane {

class SignedSets {
 public:
  struct Link {
    std::uint32_t root;
    int sign;
  };

  explicit SignedSets(std::size_t count) : links_(count) {
    for (std::size_t i = 0; i < count; ++i) links_[i] = {std::uint32_t(i), 1};
  }

  Link find(std::uint32_t element) {
    int sign = 1;
    while (links_[element].root != element) {
      Link& link = links_[element];
      link = {links_[link.root].root, link.sign * links_[link.root].sign};  // Path halving.
      sign *= link.sign;
      element = link.root;
    }
    return {element, sign};
  }

  /// Makes `sign` the product of the two elements' signs, unless they are in one set already. The
  /// root of a set is its least element.
  void join(std::uint32_t a, std::uint32_t b, int sign = 1) {
    const Link first = find(a), second = find(b);
    if (first.root == second.root) return;
    const auto [root, other] = std::minmax(first.root, second.root);
    links_[other] = {root, sign * first.sign * second.sign};
  }

 private:
  std::vector<Link> links_;
};

}  // namespace raylane
