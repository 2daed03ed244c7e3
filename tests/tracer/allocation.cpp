// A program of its own, since it replaces operator new to count its calls.
#include <atomic>
#include <cstdlib>
#include <new>

#include "support/catch.hpp"
#include "tracer/fixtures.hpp"

namespace {
std::atomic<int> allocations;
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto step = std::size_t(alignment);
  if (void* memory = std::aligned_alloc(step, (size / step + 1) * step)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size) { return operator new(size, std::align_val_t(16)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace raylane::test {

TEST_CASE("Only a thread's first query allocates") {
  const Renderer renderer(random_scene(1, 600, 0.3));
  const std::vector<float> zeros(256), ones(256, 1);
  std::vector<float> distance(256);
  std::vector<std::int32_t> primitive(256);
  std::vector<std::uint8_t> blocked(256);
  const auto allocations_for = [&](std::size_t count) {
    const std::span zero(zeros.data(), count), one(ones.data(), count);
    const Rays rays{{zero, zero, zero}, {zero, one, one}};
    const int before = allocations;
    const bool failed =
        renderer.intersect(rays, {{distance.data(), count}, {primitive.data(), count}}) ||
        renderer.occluded(rays, {blocked.data(), count});
    return failed ? -1 : allocations - before;
  };
  CHECK(allocations_for(1) > 0);
  for (const std::size_t count : {1, 7, 256}) CHECK(allocations_for(count) == 0);
}

}  // namespace raylane::test
