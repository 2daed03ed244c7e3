/// The batch types of one instruction set, and the few operations that xsimd lacks or spells
/// differently from version to version. Only this file and lane_sets.hpp name an instruction set.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// g++ 12 warns of the undefined vectors that its own AVX-512 intrinsics start from.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <xsimd/xsimd.hpp>
#pragma GCC diagnostic pop

// Marks a loop whose calls must all be inlined, so that its vectors stay in registers. Left to
// itself, g++ stops inlining in a unit of this size. Instrumented, it would take minutes a file.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define RAYLANE_HOT
#else
#define RAYLANE_HOT [[gnu::flatten]]
#endif

namespace raylane::kernel::RAYLANE_ISA {

// `Float` holds a number for each ray of a packet. `Row` holds one for each child of a node or
// primitive of a leaf, or for as many of those 8 as fit.
#if RAYLANE_LANES == 1
using Float = float;
using Int = std::int32_t;
using Row = float;
#else
#if RAYLANE_LANES == 16
using Arch = xsimd::avx512dq;
#elif RAYLANE_LANES == 8
using Arch = xsimd::fma3<xsimd::avx2>;
#elif defined(__aarch64__)
using Arch = xsimd::neon64;
#else
using Arch = xsimd::sse4_2;
#endif
using Float = xsimd::batch<float, Arch>;
using Int = xsimd::batch<std::int32_t, Arch>;
using Row = std::conditional_t<(RAYLANE_LANES > 8), xsimd::batch<float, xsimd::avx2>, Float>;
#endif

template <class F>
inline constexpr int width = int(sizeof(F)) / 4;
inline constexpr int lanes = width<Float>;
/// The rows that 8 places take.
inline constexpr int rows = 8 / width<Row>;

template <class F>
using MaskOf = decltype(F() < F());
using Mask = MaskOf<Float>;

inline constexpr float infinity = std::numeric_limits<float>::infinity();

template <class F, class T>
inline F load(const T* from) {
  if constexpr (width<F> == 1) {
    return *from;
  } else {
    return F::load_unaligned(from);
  }
}

// Not templates: those would lose to `xsimd::store`, which needs an aligned address.
inline void store(float* to, float value) { *to = value; }
inline void store(std::int32_t* to, std::int32_t value) { *to = value; }
#if RAYLANE_LANES > 1
inline void store(float* to, const Float& value) { value.store_unaligned(to); }
inline void store(std::int32_t* to, const Int& value) { value.store_unaligned(to); }
#endif
#if RAYLANE_LANES > 8
inline void store(float* to, const Row& value) { value.store_unaligned(to); }
#endif

// One lane, spelt as xsimd spells many. The standard library's might be shared between
// instruction sets.
inline float abs(float a) { return __builtin_fabsf(a); }
inline double abs(double a) { return __builtin_fabs(a); }
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline int min(int a, int b) { return a < b ? a : b; }
inline float sqrt(float a) { return __builtin_sqrtf(a); }
template <class T>
inline T select(bool mask, T yes, T no) {
  return mask ? yes : no;
}

inline float floor(float a) { return __builtin_floorf(a); }
inline float copysign(float a, float sign) { return __builtin_copysignf(a, sign); }
inline float to_float(std::int32_t a) { return float(a); }
inline std::int32_t to_int(float a) { return std::int32_t(a); }

#if RAYLANE_LANES == 1

inline float atan2(float y, float x) { return __builtin_atan2f(y, x); }
inline bool any(bool mask) { return mask; }
inline bool float_mask(bool mask) { return mask; }
inline unsigned bits(bool mask) { return mask ? 1 : 0; }

#else

template <class A>
inline auto float_mask(const xsimd::batch_bool<std::int32_t, A>& mask) {
#if XSIMD_VERSION_MAJOR < 9
  return xsimd::bool_cast(mask);
#else
  return xsimd::batch_bool_cast<float>(mask);
#endif
}

/// Blends integers by a comparison of floats.
inline Int select(const Mask& mask, const Int& yes, const Int& no) {
  return std::bit_cast<Int>(select(mask, std::bit_cast<Float>(yes), std::bit_cast<Float>(no)));
}

/// Bit i is lane i of the mask.
template <class A>
inline unsigned bits(const xsimd::batch_bool<float, A>& mask) {
#if defined(__aarch64__)
  return vaddvq_u32(vandq_u32(mask.data, uint32x4_t{1, 2, 4, 8}));
#else
  constexpr int size = xsimd::batch<float, A>::size;
  if constexpr (size == 16) return mask.data;
  if constexpr (size == 8) return _mm256_movemask_ps(mask.data);
  if constexpr (size == 4) return _mm_movemask_ps(mask.data);
#endif
}

#endif

/// `!mask`, for which xsimd 8 takes five instructions.
template <class M>
inline M inverted(const M& mask) {
  if constexpr (std::is_same_v<M, bool>) {
    return !mask;
  } else {
    return ~mask;
  }
}

/// `a`, negated where `sign` is negative.
template <class F>
inline F times_sign(const F& a, const F& sign) {
  if constexpr (width<F> == 1) {
    return a * __builtin_copysignf(1, sign);
  } else {
    return a ^ (sign & F(-0.0F));
  }
}

/// Lane i changes places with lane i xor Step.
template <int Step, class F>
inline F swap_lanes(const F& a) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return F(__builtin_shufflevector(a.data, a.data, (I ^ Step)...));
  }(std::make_integer_sequence<int, width<F>>{});
}

/// Lane i is b's if i has the bit Step, else a's.
template <int Step, class F>
inline F alternate(const F& a, const F& b) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return F(__builtin_shufflevector(a.data, b.data, (I & Step ? I + width<F> : I)...));
  }(std::make_integer_sequence<int, width<F>>{});
}

/// Transposes a square of `lanes` vectors: lane j of vector i becomes lane i of vector j. Each step
/// swaps the blocks of Step × Step numbers that lie off the diagonal.
template <int Step = lanes / 2, class F>
inline void transpose(F* square) {
  if constexpr (Step > 0) {
    [&]<int... I>(std::integer_sequence<int, I...>) {
#pragma GCC unroll 16
      for (int upper = 0; upper < lanes; ++upper) {
        if ((upper & Step) != 0) continue;
        const F a = square[upper], b = square[upper + Step];
        square[upper] =
            __builtin_shufflevector(a.data, b.data, (I & Step ? lanes + I - Step : I)...);
        square[upper + Step] =
            __builtin_shufflevector(a.data, b.data, (I & Step ? lanes + I : I + Step)...);
      }
    }(std::make_integer_sequence<int, lanes>{});
    transpose<Step / 2>(square);
  }
}

/// Combines all lanes into one number.
template <class F, int Step = width<F> / 2, class Combine>
inline float across_lanes(const F& a, const Combine& combine) {
  if constexpr (width<F> == 1) {
    return a;
  } else if constexpr (Step == 0) {
    return a.data[0];
  } else {
    return across_lanes<F, Step / 2>(combine(a, swap_lanes<Step>(a)), combine);
  }
}

template <class F>
inline float largest(const F& a) {
  return across_lanes(a, [](const F& x, const F& y) { return max(x, y); });
}
template <class F>
inline float smallest(const F& a) {
  return across_lanes(a, [](const F& x, const F& y) { return min(x, y); });
}
inline float total(const Float& a) {
  return across_lanes(a, [](const Float& x, const Float& y) { return x + y; });
}

/// 0, 1, 2, …
inline Int lane_numbers() {
  static constexpr std::int32_t numbers[]{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<Int>(numbers);
}

/// Lane i is `value_of(i)`.
template <class F, class Value>
inline F from_lanes(const Value& value_of) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    using Lane = decltype(value_of(0));
    const Lane values[]{value_of(I)...};
    return load<F>(values);
  }(std::make_integer_sequence<int, width<F>>{});
}

/// a·b − c·d, right to its last bits however much the products cancel.
template <class F>
inline F difference_of_products(const F& a, const F& b, const F& c, const F& d) {
#if RAYLANE_LANES >= 8
  // Kahan's way: a fused multiply-add recovers what the rounding of c·d lost. It must be fused,
  // which xsimd's `fms` does not promise.
  const auto product_less = [](const F& x, const F& y, const F& z) -> F {
    if constexpr (width<F> == 1) {
      return __builtin_fmaf(x, y, -z);
    } else if constexpr (width<F> == 8) {
      return _mm256_fmsub_ps(x, y, z);
    } else {
      return _mm512_fmsub_ps(x, y, z);
    }
  };
  const F cd = c * d;
  return product_less(a, b, cd) - product_less(c, d, cd);
#else
  // In float64 the products are exact.
  float each[4][width<F>];
  store(each[0], a), store(each[1], b), store(each[2], c), store(each[3], d);
  return from_lanes<F>([&](int i) {
    return float(double{each[0][i]} * each[1][i] - double{each[2][i]} * each[3][i]);
  });
#endif
}

/// Lane i is `values[places[i]]`.
template <class T>
inline auto gather_lanes(const T* values, const std::int32_t* places) {
  using F = std::conditional_t<std::is_same_v<T, float>, Float, Int>;
  return from_lanes<F>([&](int lane) { return values[places[lane]]; });
}

template <class T>
inline auto gather_lanes(const T* values, const Int& places) {
  std::int32_t each[lanes];
  store(each, places);
  return gather_lanes(values, +each);
}

// `Doubles` holds a float64 for each ray of half a packet, or for the one ray of a scalar packet.
#if RAYLANE_LANES == 1
using Doubles = double;
#else
using Doubles = xsimd::batch<double, Arch>;
using PlainDoubles [[gnu::vector_size(sizeof(Doubles))]] = double;
using HalfOfFloats [[gnu::vector_size(sizeof(Doubles) / 2)]] = float;
#endif
inline constexpr int double_lanes = sizeof(Doubles) / 8;

/// Loads floats into D, which is `Doubles` or `double`.
template <class D>
inline D load_as_doubles(const float* from) {
  if constexpr (!std::is_same_v<D, double>) {
#if RAYLANE_LANES == 16
    return _mm512_maskz_cvtps_pd(0xFF, _mm256_loadu_ps(from));
#elif RAYLANE_LANES == 8
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#elif RAYLANE_LANES == 4
    return std::bit_cast<D>(PlainDoubles{from[0], from[1]});
#endif
  }
  return D(*from);
}

inline void store_as_floats(float* to, double value) { *to = float(value); }
#if RAYLANE_LANES > 1
inline void store_as_floats(float* to, const Doubles& values) {
  const auto half = __builtin_convertvector(std::bit_cast<PlainDoubles>(values), HalfOfFloats);
  __builtin_memcpy(to, &half, sizeof half);
}
#endif

// A vector of anything that has 32 bits. With memcpy, g++ would move it in halves.
using PlainBits [[gnu::vector_size(sizeof(Int))]] = std::int32_t;
struct [[gnu::packed, gnu::may_alias]] AnyBits {
  PlainBits value;
};
inline Int load_bits(const void* from) {
  const PlainBits value = static_cast<const AnyBits*>(from)->value;
  return std::bit_cast<Int>(value);
}
inline void store_bits(void* to, const Int& values) {
  static_cast<AnyBits*>(to)->value = std::bit_cast<PlainBits>(values);
}

}  // namespace raylane::kernel::RAYLANE_ISA
