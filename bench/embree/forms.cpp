#include "embree/forms.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace raylane::bench::embree {
namespace {

std::vector<Recipe> recipes(bool triangles) {
  std::vector<Recipe> all;
  for (const int lanes : instruction_sets()) {
    for (const int arity : {8, 4}) {
      all.push_back({true, lanes, arity});
      all.push_back({false, lanes, arity});
      // High quality means spatial splits, which Embree has for its own triangles alone.
      if (triangles) all.push_back({false, lanes, arity, RTC_BUILD_QUALITY_HIGH});
    }
  }
  return all;
}

/// With AVX2, Embree only emulates 16-wide calls.
std::vector<Call> calls(int lanes) {
  std::vector<Call> all{{1, false, false}};
  for (int width = 8; width <= lanes; width *= 2) {
    for (const bool coherent : {false, true}) {
      all.push_back({width, false, coherent});
      if (RAYLANE_EMBREE < 4) all.push_back({width, true, coherent});
    }
  }
  return all;
}

/// One in `step` of the runs of 32 × 32 pixels. An odd step spreads them over the image.
RaySet sample(const RaySet& rays, std::size_t step) {
  std::vector<std::size_t> chosen;
  for (std::size_t slot = 0; slot < rays.slots(); ++slot) {
    if (slot / 1024 % step == step / 2) chosen.push_back(slot);
  }
  return rays.pick(chosen, ray_multiple);
}

/// Sorts `forms` by their best time in so many interleaved `rounds`.
void race(Trial& trial, std::span<Form> forms, int rounds) {
  std::map<std::string, double> best;
  for (int round = 0; round < rounds; ++round) {
    for (const Form& form : forms) {
      const double seconds = seconds_of(trial.tracer(form));
      double& record = best.try_emplace(form.name(), seconds).first->second;
      record = std::min(record, seconds);
    }
  }
  std::ranges::sort(forms, {}, [&](const Form& form) { return best[form.name()]; });
}

}  // namespace

std::vector<int> instruction_sets() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return {};
  const bool wide = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw");
  return wide ? std::vector{8, 16} : std::vector{8};
}

RTCScene Structures::scene(const Recipe& recipe) {
  auto& slot = built_[recipe.name()];
  if (!slot) {
    auto structure = std::make_unique<Structure>(recipe);
    structure->build(groups_);
    slot = std::move(structure);
  }
  return slot->scene();
}

std::string Form::name() const {
  return fmt::format("{}-{}{}{}{}{}", recipe.name(), call.width, call.stream ? "-stream" : "",
                     call.coherent ? "-coherent" : "", packed ? "-packed" : "",
                     reversed ? "-reversed" : "");
}

std::vector<Form> forms(bool triangles, bool idle_slots, bool occlusion) {
  std::vector<Form> all;
  for (const Recipe& recipe : recipes(triangles)) {
    for (const Call& call : calls(recipe.lanes)) {
      for (int packed = 0; packed <= int{idle_slots}; ++packed) {
        for (int reversed = 0; reversed <= int{occlusion}; ++reversed) {
          all.push_back({recipe, call, packed != 0, reversed != 0});
        }
      }
    }
  }
  return all;
}

Trial::Trial(Structures& structures, const RaySet& rays) : structures_(structures), rays_(rays) {
  for (std::size_t slot = 0; slot < rays.slots(); ++slot) {
    if (rays.reach[slot] > 0) busy_slots_.push_back(slot);
  }
}

Trial::Arrangement& Trial::arranged(const Form& form) {
  const std::pair key{form.packed, form.reversed};
  if (!arrangements_.contains(key)) {
    RaySet rays = form.packed ? rays_.pick(busy_slots_, ray_multiple) : rays_;
    arrangements_.emplace(key, Arrangement{form.reversed ? rays.reversed() : std::move(rays)});
  }
  return arrangements_.at(key);
}

std::function<void()> Trial::tracer(const Form& form) {
  auto& [rays, out] = arranged(form);
  const Job job{structures_.scene(form.recipe),
                form.call,
                rays.slots(),
                rays.one_origin(),
                {rays.origin.x.data(), rays.origin.y.data(), rays.origin.z.data()},
                {rays.direction.x.data(), rays.direction.y.data(), rays.direction.z.data()},
                rays.reach.data(),
                out.distance.data(),
                out.primitive.data(),
                rays.occlusion ? out.blocked.data() : nullptr};
  return [job, trace = form.recipe.unit().trace] { trace(job); };
}

Answers Trial::answers(const Form& form) {
  auto& [rays, out] = arranged(form);
  const Answers blank(rays);
  out = blank;  // A copy, which keeps the arrays that earlier tracers point to.
  tracer(form)();
  if (!form.packed) return out;
  Answers spread(rays_);
  for (std::size_t i = 0; i < busy_slots_.size(); ++i) {
    if (rays_.occlusion) {
      spread.blocked[busy_slots_[i]] = out.blocked[i];
    } else {
      spread.distance[busy_slots_[i]] = out.distance[i];
      spread.primitive[busy_slots_[i]] = out.primitive[i];
    }
  }
  return spread;
}

Form Trial::fastest(const std::vector<Form>& forms, const Answers& expected) {
  struct Heat {
    std::size_t forms, rays;
  };
  std::vector<Form> ranking = forms;
  for (const Heat heat : {Heat{forms.size(), 16'384}, Heat{16, 131'072}}) {
    const RaySet few = sample(rays_, rays_.slots() / heat.rays | 1);
    Trial trial(structures_, few);
    race(trial, std::span(ranking).first(std::min(heat.forms, forms.size())), 2);
  }
  std::vector<Form> finalists;
  for (const Form& form : ranking) {
    const double share = disagreement(rays_, answers(form), expected);
    if (share <= allowed_disagreement) {
      finalists.push_back(form);
    } else if (finalists.empty()) {
      fmt::print(stderr, "raylane-bench: {} led, but {:.4f}% of its hits differ\n", form.name(),
                 100 * share);
    }
    if (finalists.size() == 4) break;
  }
  if (finalists.empty()) throw std::runtime_error("no form of Embree finds the same hits");
  race(*this, finalists, 3);
  return finalists.front();
}

}  // namespace raylane::bench::embree
