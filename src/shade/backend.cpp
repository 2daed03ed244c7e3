#include "shade/shot.hpp"

namespace raylane::kernel {

// clang-format off
namespace scalar { SampleBlock sample_block; }
namespace neon { SampleBlock sample_block; }
namespace sse42 { SampleBlock sample_block; }
namespace avx2 { SampleBlock sample_block; }
namespace avx512 { SampleBlock sample_block; }
// clang-format on

SampleBlock* sampler_of(std::string_view backend) {
#if defined(__aarch64__)
  if (backend == "neon") return neon::sample_block;
#elif defined(__x86_64__)
  if (backend == "sse4.2") return sse42::sample_block;
  if (backend == "avx2") return avx2::sample_block;
  if (backend == "avx512") return avx512::sample_block;
#endif
  return backend == "scalar" ? scalar::sample_block : nullptr;
}

}  // namespace raylane::kernel
