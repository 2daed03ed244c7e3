/// The peer's vectors: the compiler's own types, with internal linkage. So the peer shares no code
/// with the tracer, and no wide instruction can leak out through an inline function.
#pragma once

#include <cstdint>

#include <immintrin.h>

namespace raylane::bench::embree {
namespace {

/// Each width has `any` and `bytes` (0 or 1 a lane) for masks, and `root` for numbers.
template <int N>
struct Lanes;

template <>
struct Lanes<1> {
  using Float = float;
  using Int = int;
};
inline bool any(int mask) { return mask != 0; }
inline std::uint8_t bytes(int mask) { return mask & 1; }
inline float root(float x) { return __builtin_sqrtf(x); }

template <>
struct Lanes<8> {
  using Float = float __attribute__((vector_size(32)));
  using Int = int __attribute__((vector_size(32)));
};
inline bool any(Lanes<8>::Int mask) { return _mm256_movemask_ps(__m256(mask)) != 0; }
inline std::int64_t bytes(Lanes<8>::Int mask) {
  const __m256i ones = __m256i(mask & 1);
  const __m128i halves =
      _mm_packs_epi32(_mm256_castsi256_si128(ones), _mm256_extracti128_si256(ones, 1));
  return _mm_cvtsi128_si64(_mm_packs_epi16(halves, halves));
}
inline __m256 root(__m256 x) { return _mm256_sqrt_ps(x); }

#ifdef __AVX512F__
template <>
struct Lanes<16> {
  using Float = float __attribute__((vector_size(64)));
  using Int = int __attribute__((vector_size(64)));
};
inline bool any(Lanes<16>::Int mask) { return _mm512_movepi32_mask(__m512i(mask)) != 0; }
inline __m128i bytes(Lanes<16>::Int mask) {
  return _mm_maskz_set1_epi8(_mm512_movepi32_mask(__m512i(mask)), 1);
}
inline __m512 root(__m512 x) { return _mm512_maskz_sqrt_ps(0xffff, x); }
#endif

template <class V>
V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof value);
}

template <class V, class Mask>
void store_where(Mask mask, void* to, V value) {
  store(to, mask ? value : load<V>(to));
}

}  // namespace
}  // namespace raylane::bench::embree
